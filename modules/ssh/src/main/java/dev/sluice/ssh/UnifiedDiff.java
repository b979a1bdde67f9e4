package dev.sluice.ssh;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.DiffAlgorithmListener;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;

/** Shows how a text changes, in time that grows with its size and not with its square. */
public final class UnifiedDiff {
  private static final int CONTEXT = 3;
  private static final int MAX_EDITS = 1_000;
  private static final int MAX_CHARS = 200_000;

  private UnifiedDiff() {}

  public static String of(String path, String before, String after) {
    List<String> old = lines(before);
    List<String> diff =
        UnifiedDiffUtils.generateUnifiedDiff(path, path, old, patch(old, lines(after)), CONTEXT);
    var text = new StringBuilder();
    for (String line : diff) {
      text.append(line);
      if (text.length() > MAX_CHARS) {
        return text.substring(0, MAX_CHARS)
            + "\n(The diff goes on; it has "
            + diff.size()
            + " lines.)\n";
      }
      text.append('\n');
    }
    return text.toString();
  }

  private static List<String> lines(String text) {
    var lines = new ArrayList<>(List.of(text.split("\n", -1)));
    String last = lines.removeLast();
    if (!last.isEmpty()) {
      lines.add(last + "\n\\ No newline at end of file");
    }
    return lines;
  }

  private static Patch<String> patch(List<String> old, List<String> changed) {
    try {
      return DiffUtils.diff(old, changed, new EditLimit());
    } catch (CancellationException tooDifferent) {
      return old.size() == changed.size() ? lineByLine(old, changed) : asOneChange(old, changed);
    }
  }

  private static Patch<String> lineByLine(List<String> old, List<String> changed) {
    var patch = new Patch<String>();
    IntStream.range(0, old.size())
        .filter(i -> !old.get(i).equals(changed.get(i)))
        .forEach(
            i ->
                patch.addDelta(
                    new ChangeDelta<>(
                        new Chunk<>(i, old.subList(i, i + 1)),
                        new Chunk<>(i, changed.subList(i, i + 1)))));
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
