package dev.sluice.core;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializerProvider;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Writes trees with one generator for each thread. A call writes three small ones, and setting a
 * generator up takes Jackson longer than using it.
 */
final class TreeWriter {
  private static final ThreadLocal<@Nullable TreeWriter> IDLE = new ThreadLocal<>();

  private final ByteArrayBuilder out = new ByteArrayBuilder(4096);
  private final SerializerProvider serializers = Json.MAPPER.getSerializerProviderInstance();
  private final JsonGenerator generator;

  private TreeWriter() throws IOException {
    generator = Json.MAPPER.createGenerator(out).setRootValueSeparator(null);
  }

  static byte[] bytes(JsonNode tree) throws IOException {
    TreeWriter idle = IDLE.get();
    TreeWriter writer = idle == null ? new TreeWriter() : idle;
    // One that fails in the middle of a tree is not put back.
    IDLE.set(null);
    tree.serialize(writer.generator, writer.serializers);
    writer.generator.flush();
    byte[] bytes = writer.out.toByteArray();
    writer.out.reset();
    IDLE.set(writer);
    return bytes;
  }
}
