package dev.sluice.gateway;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Notices;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.saved.Edit;
import dev.sluice.core.saved.ItemGroup;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.WaitingApprovals;
import dev.sluice.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Tells other processes, and hears from them, through one workspace's {@link WaitingApprovals}. */
record StoreNotices(Store store, String workspaceId) implements Notices {
  private static final Duration GLANCE = Duration.ofMillis(50);

  /** A process may die between a change and its notice, so nobody waits for one for ever. */
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(2);

  @Override
  public void publish() {
    while (true) {
      Saved<WaitingApprovals> before = current().orElse(null);
      var updated =
          new WaitingApprovals(
              store.entries(workspaceId, entries -> new ApprovalQueue(entries).waiting()).stream()
                  .map(
                      request ->
                          new WaitingApprovals.Notice(
                              request.id(),
                              request.caller(),
                              request.tool(),
                              request.target(),
                              request.answer().expiresAt()))
                  .toList());
      try {
        store.apply(
            List.of(
                new Edit.Put(
                    ItemGroup.of(WaitingApprovals.class, workspaceId),
                    WaitingApprovals.NAME,
                    updated,
                    before)),
            false);
        return;
      } catch (SluiceException failure) {
        failure.rethrowUnless(ErrorCode.CONFLICT);
      }
    }
  }

  /** A number that changes with each notice. */
  private long revision() {
    return current().map(Saved::revision).orElse(0L);
  }

  @Override
  public <T> T await(
      Supplier<T> look, Predicate<T> done, Duration limit, Cancellation cancellation) {
    long deadline = System.nanoTime() + limit.toNanos();
    while (true) {
      long seen = revision();
      T found = look.get();
      long now = System.nanoTime();
      if (done.test(found) || now - deadline >= 0) {
        return found;
      }
      long until = now + Math.min(deadline - now, LONGEST_SILENCE.toNanos());
      while (revision() == seen && System.nanoTime() - until < 0) {
        cancellation.sleep(GLANCE);
      }
    }
  }

  private Optional<Saved<WaitingApprovals>> current() {
    return store.snapshot().find(workspaceId, WaitingApprovals.class, WaitingApprovals.NAME);
  }
}
