package dev.sluice.core;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.text.Names;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * A failure that a caller can act on: a code, the cause in words and, where there is one, a way
 * out.
 */
public final class SluiceException extends RuntimeException {
  private final ErrorCode code;
  private final ObjectNode details = Json.object();
  private final ObjectNode attachments = Json.object();

  public SluiceException(ErrorCode code, String message) {
    this(code, message, null);
  }

  public SluiceException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause, true, code == ErrorCode.INTERNAL);
    this.code = code;
  }

  public static SluiceException badParams(String message) {
    return new SluiceException(ErrorCode.BAD_PARAMS, message);
  }

  public static SluiceException denied(String message) {
    return new SluiceException(ErrorCode.POLICY_DENIED, message);
  }

  public static SluiceException conflict(String message) {
    return new SluiceException(ErrorCode.CONFLICT, message);
  }

  public static SluiceException notFound(String message) {
    return new SluiceException(ErrorCode.NOT_FOUND, message);
  }

  public static SluiceException tooLarge(String message) {
    return new SluiceException(ErrorCode.TOO_LARGE, message);
  }

  public static SluiceException queryError(String message) {
    return new SluiceException(ErrorCode.QUERY_ERROR, message);
  }

  public static SluiceException connectionFailed(String message) {
    return new SluiceException(ErrorCode.CONNECTION_FAILED, message);
  }

  /** Marks the thread as interrupted again, and ends its call. */
  public static SluiceException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new SluiceException(ErrorCode.CANCELLED, "The call was interrupted.", cause);
  }

  /** A name that is not among the valid ones, with the nearest of them. */
  public static SluiceException unknown(
      ErrorCode code, String what, String name, Collection<String> valid) {
    String nearest =
        Names.nearest(name, valid).map(near -> " Did you mean '" + near + "'?").orElse("");
    var failure =
        new SluiceException(
            code, "Unknown " + what + " '" + Names.abbreviate(name) + "'." + nearest);
    return valid.isEmpty() || valid.size() > 24
        ? failure
        : failure.hint("Valid: " + String.join(", ", valid) + ".");
  }

  /** A local file or the store failed while Sluice tried to do something. */
  public static SluiceException io(String triedTo, IOException cause) {
    String reason =
        switch (cause) {
          case NoSuchFileException e -> "there is no " + e.getFile();
          case AccessDeniedException e -> "no permission for " + e.getFile();
          case CharacterCodingException _ -> "it is not UTF-8 text";
          default -> String.valueOf(cause.getMessage());
        };
    ErrorCode code =
        switch (cause) {
          case NoSuchFileException _ -> ErrorCode.NOT_FOUND;
          case CharacterCodingException _ -> ErrorCode.BAD_PARAMS;
          default -> ErrorCode.INTERNAL;
        };
    return new SluiceException(code, "Could not " + triedTo + ": " + reason + ".", cause);
  }

  public SluiceException hint(@Nullable String hint) {
    return detail("hint", hint);
  }

  /** Adds a field inside {@code error}; null adds nothing. */
  public SluiceException detail(String name, @Nullable Object value) {
    if (value != null) {
      details.set(name, value instanceof String text ? TextNode.valueOf(text) : Json.tree(value));
    }
    return this;
  }

  /** Adds fields beside {@code error}, such as a preview or partial output. */
  public SluiceException attach(ObjectNode fields) {
    attachments.setAll(fields);
    return this;
  }

  /** A detail that was added, or a missing node. */
  public JsonNode detail(String name) {
    return details.path(name);
  }

  /** For a catch block that deals with only one kind of failure. */
  public void rethrowUnless(ErrorCode handled) {
    if (code != handled) {
      throw this;
    }
  }

  public ErrorCode code() {
    return code;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  public ObjectNode toJson() {
    ObjectNode reply = Json.object();
    reply.putObject("error").put("code", code.name()).put("message", getMessage()).setAll(details);
    return reply.setAll(attachments);
  }
}
