package dev.sluice.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Digests;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Ids;
import dev.sluice.core.Json;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.files.Home;
import dev.sluice.core.saved.Secret;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Base64;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts secrets and other sensitive bytes under the home's key, which it fetches on first use.
 */
public final class Vault {
  /** Finding the algorithm takes longer than encrypting the undo of a row. */
  private static final ThreadLocal<@Nullable Cipher> CIPHERS = new ThreadLocal<>();

  private static final int NONCE_BYTES = 12;

  private final Home home;
  private final Supplier<String> location;
  private final Lazy<byte[]> key;
  private final Map<Secret, String> revealed = new ConcurrentHashMap<>();

  public Vault(Home home) {
    this(home, new MasterKey(home));
  }

  private Vault(Home home, MasterKey masterKey) {
    this(home, masterKey::loadOrCreate, masterKey::location);
  }

  Vault(Home home, Supplier<byte[]> key, Supplier<String> location) {
    this.home = home;
    this.key = new Lazy<>(key);
    this.location = location;
  }

  /** Where the key is kept: {@code os}, {@code file} or, for a shared store, its variable. */
  public String keyLocation() {
    var _ = key.get();
    return location.get();
  }

  /** A key for one purpose, which tells nothing about the others. */
  public byte[] keyFor(String purpose) {
    return Digests.hmac(key.get(), purpose);
  }

  public String reveal(Secret secret) {
    return switch (secret.source()) {
      case PLAIN -> secret.value();
      case COMMAND, PASSWORD_FILE ->
          throw new IllegalArgumentException("The vault does not hold this secret");
      case SEALED ->
          revealed.computeIfAbsent(
              secret, _ -> new String(decrypt(Base64.getDecoder().decode(secret.value())), UTF_8));
      case ENVIRONMENT -> variable(secret.value());
    };
  }

  /** The text of each secret that this process could use without fetching it. */
  public Set<String> revealAll(Set<Secret> secrets) {
    return secrets.stream()
        .filter(secret -> !Secrets.isFetched(secret))
        .filter(
            secret ->
                secret.source() != Secret.Source.ENVIRONMENT
                    || home.environment().containsKey(secret.value()))
        .map(this::reveal)
        .collect(Collectors.toSet());
  }

  public byte[] encrypt(byte[] plain) {
    byte[] nonce = Ids.randomBytes(NONCE_BYTES);
    byte[] sealed = crypt(Cipher.ENCRYPT_MODE, nonce, plain, 0);
    return ByteBuffer.allocate(nonce.length + sealed.length).put(nonce).put(sealed).array();
  }

  public byte[] decrypt(byte[] sealed) {
    return crypt(Cipher.DECRYPT_MODE, Arrays.copyOf(sealed, NONCE_BYTES), sealed, NONCE_BYTES);
  }

  /** Seals the new secrets in an item's JSON, in place. */
  JsonNode sealAll(JsonNode item) {
    for (var found : secretsIn(item).entrySet()) {
      Secret secret = found.getValue();
      if (secret.source() == Secret.Source.PLAIN) {
        String sealed = Base64.getEncoder().encodeToString(encrypt(secret.value().getBytes(UTF_8)));
        found.getKey().put(Secret.FIELD, Secret.Source.SEALED.label()).put("value", sealed);
      } else if (secret.source() == Secret.Source.SEALED) {
        // One that does not open would make every later call fail, since none could be masked.
        var _ = reveal(secret);
      }
    }
    return item;
  }

  static IdentityHashMap<ObjectNode, Secret> secretsIn(JsonNode item) {
    var secrets = new IdentityHashMap<ObjectNode, Secret>();
    for (JsonNode holder : item.findParents(Secret.FIELD)) {
      try {
        secrets.put((ObjectNode) holder, Json.MAPPER.treeToValue(holder, Secret.class));
      } catch (JsonProcessingException e) {
        throw SluiceException.badParams("The field name " + Secret.FIELD + " is reserved.");
      }
    }
    return secrets;
  }

  private byte[] crypt(int mode, byte[] nonce, byte[] input, int offset) {
    try {
      Cipher cipher = CIPHERS.get();
      if (cipher == null) {
        cipher = Cipher.getInstance("AES/GCM/NoPadding");
        CIPHERS.set(cipher);
      }
      cipher.init(
          mode, new SecretKeySpec(keyFor("secrets"), "AES"), new GCMParameterSpec(128, nonce));
      return cipher.doFinal(input, offset, input.length - offset);
    } catch (GeneralSecurityException e) {
      throw new SluiceException(
          ErrorCode.INTERNAL, "A stored secret does not open with this home's key.", e);
    }
  }

  private String variable(String name) {
    String value = home.environment().get(name);
    if (value == null) {
      throw SluiceException.notFound(
              "The environment variable "
                  + name
                  + ", which holds a secret, is not set for this process.")
          .hint("For an MCP server, set it in the client's entry for Sluice.");
    }
    return value;
  }
}
