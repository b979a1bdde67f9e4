package dev.sluice.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.core.Json;
import dev.sluice.core.saved.ItemGroup;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.Secret;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One row of the item table. Its JSON is parsed when it is first asked for. */
final class Item {
  static final String COLUMNS =
      "workspace, kind, name, stamp, revision, operator_made, agent_edited, created_at, updated_at, body";

  private static final int LARGE = 64 << 10;

  final ItemGroup group;
  final String name;
  final long stamp;
  final long revision;

  final int characters;

  private final boolean operatorMade;
  private final boolean agentEdited;
  private final long createdAt;
  private final long updatedAt;
  private volatile @Nullable Saved<?> parsed;

  /**
   * A large one is dropped once it is parsed, so that listing takes no more memory than starting.
   */
  private volatile @Nullable String body;

  Item(ResultSet row) throws SQLException {
    group = new ItemGroup(row.getString(1), row.getString(2));
    name = row.getString(3);
    stamp = row.getLong(4);
    revision = row.getLong(5);
    operatorMade = row.getBoolean(6);
    agentEdited = row.getBoolean(7);
    createdAt = row.getLong(8);
    updatedAt = row.getLong(9);
    String text = row.getString(10);
    characters = text == null ? 0 : text.length();
    body = text;
  }

  Item(DataInput in) throws IOException {
    group = new ItemGroup(in.readUTF(), in.readUTF());
    name = readText(in);
    stamp = in.readLong();
    revision = in.readLong();
    operatorMade = in.readBoolean();
    agentEdited = in.readBoolean();
    createdAt = in.readLong();
    updatedAt = in.readLong();
    String text = readText(in);
    characters = text.length();
    body = text;
  }

  void writeTo(DataOutput out) throws IOException {
    out.writeUTF(group.workspace());
    out.writeUTF(group.kind());
    writeText(out, name);
    out.writeLong(stamp);
    out.writeLong(revision);
    out.writeBoolean(operatorMade);
    out.writeBoolean(agentEdited);
    out.writeLong(createdAt);
    out.writeLong(updatedAt);
    writeText(out, body());
  }

  // writeUTF stops at 64 KiB.
  private static void writeText(DataOutput out, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static String readText(DataInput in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return new String(bytes, UTF_8);
  }

  // A group holds one type, so the item is only ever asked for as that.
  @SuppressWarnings("unchecked")
  <T> Saved<T> as(Class<T> type) {
    Saved<?> saved = parsed;
    if (saved == null) {
      saved =
          new Saved<>(
              name,
              revision,
              operatorMade,
              agentEdited,
              Instant.ofEpochMilli(createdAt),
              Instant.ofEpochMilli(updatedAt),
              Json.read(body(), type));
      parsed = saved;
      if (characters > LARGE && !holdsSecret()) {
        body = null;
      }
    }
    return (Saved<T>) saved;
  }

  /** The row stays, to tell other processes and to keep revisions growing. */
  boolean isRemoved() {
    return characters == 0;
  }

  String body() {
    String text = body;
    return text != null ? text : Json.write(requireNonNull(parsed).value());
  }

  boolean holdsSecret() {
    String text = body;
    return text != null && text.contains('"' + Secret.FIELD + '"');
  }
}
