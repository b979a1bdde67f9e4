package dev.sluice.policy.mask;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.saved.Secret;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PrintedTableTest {
  /** What stands between « and » is to be masked, and nothing else. */
  private static void check(String marked) {
    assertThat(SecretMasker.PATTERNS_ONLY.mask(marked.replaceAll("[«»]", "")))
        .isEqualTo(marked.replaceAll("«[^»]*»", Secret.MASK));
  }

  @Test
  void aColumnOfCredentialsIsMasked() {
    check("id,password,city\n1,«hunter2»,Oslo\n\n2,,Bern\n3,NULL,Rome\n");
    check("\uFEFFUser name,Secret access key\r\ndeploy,«k2/Jq8+vv»\r\n");
    check("\"note\";\"api_key\"\n\"a;b\nc\";\"«x\"\"y»\"\n");
    check("id\tpassword\n1\t«two words»\n");
    check(" id | password \n----+----------\n  1 | «hunter2»  \n(1 row)\n");
  }

  @Test
  void aRowThatWasCutIsMasked() {
    check("id,password,city\n1,«hunter2»,Oslo\n2,«hunt»");
  }

  @Test
  void aVagueNameIsJudgedByItsValues() {
    check("token,price\nUSDC,1.00\nWrapped Ether,3000\n");
    check("id,token\n1,«9f8Kq2LmZx71Pw0aB3»\n");
  }

  @Test
  void otherTextIsLeftAlone() {
    check("web-1  | Refreshing access token\ndb-1   | ready\n");
    check("1772359200\tWARN\tinvalid token\n1772359201\tERROR\tdisk 7 is full\n");
    check("1,Reset password,open\n2,Printer jam,closed\n");
    check("\treturn password\n\tclose(x)\n");
    check("| Secret | Description |\n|---|---|\n| DB_URL | Where it is |\n");
    check("Hello, my password\nThanks, Ann\n");
    check("Hello,I have lost my password\nThanks,Ann\n");
    check("id,password_changed_at\n1,2026-01-01\n");
    check("id,password\nrows 0, took 3 ms, done\n");
  }

  @Test
  void seededTablesLoseExactlyTheirPasswords() {
    var random = new Random(18);
    for (int round = 0; round < 500; round++) {
      String separator = List.of(",", ";", "\t").get(random.nextInt(3));
      String lineEnd = random.nextBoolean() ? "\n" : "\r\n";
      int width = random.nextInt(2, 6);
      int secret = random.nextInt(width);
      var table = new StringBuilder();
      for (int row = 0; row < 5; row++) {
        var cells = new ArrayList<String>();
        for (int i = 0; i < width; i++) {
          boolean quoted = row > 0 && random.nextBoolean();
          String inside = quoted ? List.of(separator, lineEnd, "\"\"").get(random.nextInt(3)) : "";
          String value = "v" + inside + random.nextInt(1000);
          if (i == secret) {
            value = row == 0 ? "password" : "«" + value + "»";
          }
          cells.add(quoted ? '"' + value + '"' : value);
        }
        table.append(String.join(separator, cells)).append(lineEnd);
      }
      check(table.toString());
    }
  }
}
