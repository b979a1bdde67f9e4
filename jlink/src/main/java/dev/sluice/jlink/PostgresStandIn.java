package dev.sluice.jlink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.core.Digests;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/**
 * Speaks just enough of PostgreSQL's protocol for the training run to log in and read rows, so that
 * the driver's path is in the AOT cache although the build machine has no server. Catalog queries
 * get no rows, except for the one table that training changes. It is no part of the image, and no
 * test uses it.
 */
final class PostgresStandIn implements AutoCloseable {
  private static final String PASSWORD = "training-5678";
  private static final String SALT = "c2FsdHNhbHQ=";
  private static final int ITERATIONS = 4096;
  private static final int SSL_REQUEST = 80877103;

  private record Column(int typeOid, String value) {}

  private static final List<Column> COLUMNS =
      List.of(
          new Column(23, "42"),
          new Column(25, "some plain text"),
          new Column(25, "ann@example.com"),
          new Column(1700, "12.50"),
          new Column(16, "t"),
          new Column(1114, "2026-01-01 10:00:00"),
          new Column(1184, "2026-01-01 10:00:00+00"),
          new Column(3802, "{\"a\": 1}"));

  /** What the catalog says of the table that training changes. A dash is a null. */
  private static final List<String> SHAPE =
      List.of(
          "table,-,stock,stock,-,select insert delete update lock,-",
          "column,id,,given,false,true,-",
          "column,name,,given,true,false,-",
          "key,1,id,true,-,-,-");

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

  PostgresStandIn() throws IOException {
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              try {
                while (true) {
                  Socket client = listener.accept();
                  Thread.ofPlatform().daemon().start(() -> serve(client));
                }
              } catch (IOException closed) {
                // Training is over.
              }
            });
  }

  String url() {
    return "postgres://training:"
        + PASSWORD
        + "@127.0.0.1:"
        + listener.getLocalPort()
        + "/training";
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private static void serve(Socket client) {
    try (client) {
      var session =
          new Conversation(
              new DataInputStream(new BufferedInputStream(client.getInputStream())),
              new DataOutputStream(new BufferedOutputStream(client.getOutputStream())));
      session.logIn();
      session.answerQueries();
    } catch (IOException | GeneralSecurityException ended) {
      // The training run reports whatever it could not do.
    }
  }

  private record Conversation(DataInputStream in, DataOutputStream out) {
    void logIn() throws IOException, GeneralSecurityException {
      while (ByteBuffer.wrap(body()).getInt() == SSL_REQUEST) {
        out.write('N');
        out.flush();
      }
      String hello = exchange(10, "SCRAM-SHA-256\0\0");
      String clientFirst = hello.substring(hello.indexOf(",,") + 2);
      String serverFirst =
          clientFirst.substring(clientFirst.indexOf("r="))
              + "server,s="
              + SALT
              + ",i="
              + ITERATIONS;
      String clientFinal = exchange(11, serverFirst);
      var derivation =
          new PBEKeySpec(PASSWORD.toCharArray(), Base64.getDecoder().decode(SALT), ITERATIONS, 256);
      byte[] salted =
          SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
              .generateSecret(derivation)
              .getEncoded();
      String signed =
          String.join(
              ",", clientFirst, serverFirst, clientFinal.substring(0, clientFinal.indexOf(",p=")));
      send(
          'R',
          12,
          "v="
              + Base64.getEncoder()
                  .encodeToString(Digests.hmac(Digests.hmac(salted, "Server Key"), signed)));
      send('R', 0);
      for (String setting :
          List.of(
              "server_version=17.0",
              "client_encoding=UTF8",
              "DateStyle=ISO, MDY",
              "standard_conforming_strings=on",
              "integer_datetimes=on",
              "TimeZone=UTC")) {
        send('S', setting.replace('=', '\0') + "\0");
      }
      send('K', Integer.valueOf(COLUMNS.getFirst().value()), 1);
      ready();
    }

    void answerQueries() throws IOException {
      String sql = "";
      while (true) {
        int type = in.readByte();
        String body = new String(body(), UTF_8);
        switch (type) {
          case 'P' -> {
            sql = body.split("\0", -1)[1].strip();
            send('1');
          }
          case 'B' -> send('2');
          case 'C' -> send('3');
          case 'D' -> describe(sql);
          case 'E' -> execute(sql);
          case 'Q' -> {
            String text = body.split("\0", -1)[0];
            if (text.startsWith("copy")) {
              copy();
            } else {
              execute(text);
            }
            ready();
          }
          case 'S' -> ready();
          default -> out.flush();
        }
      }
    }

    private void describe(String sql) throws IOException {
      if (!sql.matches("(?s)(select|with|execute).*")) {
        send('n');
        return;
      }
      Stream<Object> fields =
          columns(sql).stream()
              .flatMap(
                  column ->
                      Stream.of(
                          "c" + column.typeOid() + "\0",
                          0,
                          (short) 0,
                          column.typeOid(),
                          (short) -1,
                          -1,
                          (short) 0));
      send('T', Stream.concat(Stream.of((short) columns(sql).size()), fields).toArray());
    }

    private void execute(String sql) throws IOException {
      if (sql.startsWith("execute sluice_shape")) {
        for (String part : SHAPE) {
          row(part);
        }
      } else if (sql.contains(" from stock ")) {
        row("42,old");
      } else if (sql.contains(" from \"stock\" ")) {
        row("42,new");
      }
      boolean answered = sql.matches(".*( from (orders|items)|pg_backend_pid).*");
      for (int row = 0; row < (answered ? 2 : 0); row++) {
        Stream<Object> cells =
            columns(sql).stream()
                // An address that has been seen before takes a shorter path.
                .map(column -> column.value().replace("@", sql.hashCode() + "@"))
                .flatMap(value -> Stream.of(value.length(), value));
        send('D', Stream.concat(Stream.of((short) columns(sql).size()), cells).toArray());
      }
      String done = sql.startsWith("update") ? "UPDATE 1" : "SELECT 0";
      send('C', (sql.matches("(?i)begin.*") ? "BEGIN" : done) + "\0");
    }

    private void row(String text) throws IOException {
      String[] values = text.split(",");
      Stream<Object> cells =
          Stream.of(values)
              .flatMap(
                  value -> value.equals("-") ? Stream.of(-1) : Stream.of(value.length(), value));
      send('D', Stream.concat(Stream.of((short) values.length), cells).toArray());
    }

    private void copy() throws IOException {
      send('H', "\0", (short) COLUMNS.size(), "\0\0".repeat(COLUMNS.size()));
      send('d', COLUMNS.stream().map(Column::value).collect(joining("\t", "", "\n")));
      send('c');
      send('C', "COPY 1\0");
    }

    /** The repeated query returns only the column types that most results have. */
    private static List<Column> columns(String sql) {
      if (sql.startsWith("execute sluice_shape")) {
        return Collections.nCopies(7, COLUMNS.get(1));
      }
      return sql.contains("from orders") ? COLUMNS : COLUMNS.subList(0, 2);
    }

    private String exchange(int step, String challenge) throws IOException {
      send('R', step, challenge);
      out.flush();
      in.readByte();
      return new String(body(), UTF_8);
    }

    private void ready() throws IOException {
      send('Z', "I");
      out.flush();
    }

    private byte[] body() throws IOException {
      return in.readNBytes(in.readInt() - Integer.BYTES);
    }

    private void send(char type, Object... parts) throws IOException {
      ByteBuffer body = ByteBuffer.allocate(1024);
      for (Object part : parts) {
        switch (part) {
          case Integer number -> body.putInt(number);
          case Short number -> body.putShort(number);
          default -> body.put(part.toString().getBytes(UTF_8));
        }
      }
      out.write(type);
      out.writeInt(body.position() + Integer.BYTES);
      out.write(body.array(), 0, body.position());
    }
  }
}
