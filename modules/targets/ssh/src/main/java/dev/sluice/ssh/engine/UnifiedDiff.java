package dev.sluice.ssh.engine;

import static java.util.stream.Collectors.joining;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.DiffAlgorithmListener;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;

/** Shows how a text changes, in time that grows with its size and not with its square. */
public final class UnifiedDiff {
  private static final int CONTEXT = 3;
  private static final int MAX_EDITS = 1_000;
  private static final int MAX_LINES = 5_000;
  private static final int MAX_CHARS = 200_000;

  private UnifiedDiff() {}

  public static String of(String path, String before, String after) {
    List<String> old = new Lines(before);
    List<String> changed = new Lines(after);
    try {
      return text(path, old, DiffUtils.diff(old, changed, new EditLimit()), true);
    } catch (CancellationException tooDifferent) {
      int end = common(old, changed) + MAX_LINES;
      List<String> oldStart = old.subList(0, Math.min(end, old.size()));
      List<String> changedStart = changed.subList(0, Math.min(end, changed.size()));
      return text(
          path,
          oldStart,
          old.size() == changed.size()
              ? lineByLine(oldStart, changedStart)
              : asOneChange(oldStart, changedStart),
          end >= Math.max(old.size(), changed.size()));
    }
  }

  private static String text(String path, List<String> old, Patch<String> patch, boolean whole) {
    String text =
        UnifiedDiffUtils.generateUnifiedDiff(path, path, old, patch, CONTEXT).stream()
            .map(line -> line + "\n")
            .collect(joining());
    return whole && text.length() <= MAX_CHARS
        ? text
        : text.substring(0, Math.min(text.length(), MAX_CHARS)).stripTrailing()
            + "\n(The rest is too long to show, and may hold more changes.)\n";
  }

  private static Patch<String> lineByLine(List<String> old, List<String> changed) {
    var patch = new Patch<String>();
    for (int i = 0; i < old.size(); i++) {
      if (!old.get(i).equals(changed.get(i))) {
        var before = new Chunk<>(i, old.subList(i, i + 1));
        patch.addDelta(new ChangeDelta<>(before, new Chunk<>(i, changed.subList(i, i + 1))));
      }
    }
    return patch;
  }

  private static Patch<String> asOneChange(List<String> old, List<String> changed) {
    int start = common(old, changed);
    int end =
        common(
            old.subList(start, old.size()).reversed(),
            changed.subList(start, changed.size()).reversed());
    var patch = new Patch<String>();
    patch.addDelta(
        new ChangeDelta<>(
            new Chunk<>(start, old.subList(start, old.size() - end)),
            new Chunk<>(start, changed.subList(start, changed.size() - end))));
    return patch;
  }

  private static int common(List<String> one, List<String> other) {
    return (int)
        IntStream.range(0, Math.min(one.size(), other.size()))
            .takeWhile(i -> one.get(i).equals(other.get(i)))
            .count();
  }

  /** Cuts each line out when it is asked for, since millions of strings would fill the heap. */
  private static final class Lines extends AbstractList<String> implements RandomAccess {
    private final String text;
    private final int[] starts;

    Lines(String text) {
      this.text = text;
      starts =
          IntStream.range(0, text.length())
              .filter(at -> at == 0 || text.charAt(at - 1) == '\n')
              .toArray();
    }

    @Override
    public String get(int index) {
      int end = index + 1 < starts.length ? starts[index + 1] : text.length();
      return text.charAt(end - 1) == '\n'
          ? text.substring(starts[index], end - 1)
          : text.substring(starts[index]) + "\n\\ No newline at end of file";
    }

    @Override
    public int size() {
      return starts.length;
    }
  }

  private static final class EditLimit implements DiffAlgorithmListener {
    @Override
    public void diffStep(int edits, int most) {
      if (edits > MAX_EDITS) {
        throw new CancellationException();
      }
    }

    @Override
    public void diffStart() {}

    @Override
    public void diffEnd() {}
  }
}
