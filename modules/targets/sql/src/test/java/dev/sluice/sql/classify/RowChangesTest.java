package dev.sluice.sql.classify;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import dev.sluice.sql.model.DbEngine;
import dev.sluice.sql.model.Fragment;
import dev.sluice.sql.model.RowChange;
import dev.sluice.sql.model.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowChangesTest {
  private static final List<String> STATEMENTS =
      List.of(
          "with old as ( select id from s where n > ? ) update only p . t as x set ( a , b ) = ( ? , 2 ) , c = default from old where x . id = old . id returning ?",
          "update s , u join t as x on x . id = s . id set x . v = ? where s . v = ?",
          "delete t from t join s on s . id = t . id where s . v = ? order by id limit ?",
          "delete from t using s where id in ( select id from t limit ? for update skip locked )",
          "insert or replace into t as n ( a , b ) values ( ? , 1 ) , ( default , ? ) on conflict ( a ) do update set b = ? where n . b > 0 returning a",
          "insert ignore into t set a = ? , b = 2 on duplicate key update b = values ( b )",
          "select id from final table ( insert into t select ? , b from s )");

  @Test
  void eachQueryGetsItsOwnParameters() {
    SqlStatement statement =
        SqlStatement.split(
                "update t set a = ?, b = j ?? 'k' where c = ? returning ?", DbEngine.POSTGRES)
            .getFirst();
    var change = (RowChange.Overwrite) RowChanges.of(statement, numbers(3)).orElseThrow();
    assertThat(change.select(Fragment.of("1")).sql())
        .isEqualTo(new Sql("select 1 from t where c = ?", List.of(IntNode.valueOf(1))));
    assertThat(change.assignments().getLast().value().sql().text()).isEqualTo("j ? 'k'");
    assertThat(change.narrowed("id = 7").statement().sql())
        .isEqualTo(
            new Sql(
                "update t set a = ?, b = j ?? 'k' where (c = ?) and id = 7 returning ?",
                numbers(3)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          id = 7                              | [id]
          t.a = 'x' and "B" = 2 and c > 1     | [a, B]
          id = 7 and (a = 1 or b = 2)         | [id]
          id = 7 and a = 1 or b = 2           | []
          id = other                          | []
          id = 7 + a                          | []
          not id = 7                          | []
          a between 1 and id = 7              | []
          id = 7 and a in (select a from s)   | []
          """)
  void aConditionPinsTheColumnsThatItBeginsWith(String condition, String pinned) {
    SqlStatement statement =
        SqlStatement.split("delete from t where " + condition, DbEngine.POSTGRES).getFirst();
    var change = (RowChange.Overwrite) RowChanges.of(statement, List.of()).orElseThrow();
    assertThat(change.pinned()).hasToString(pinned);
  }

  @Test
  void aValueThatReadsAnEarlierAssignmentIsNotForeseen() {
    SqlStatement statement =
        SqlStatement.split("update t set a = a + 1, b = A, c = d", DbEngine.MYSQL).getFirst();
    assertThat(RowChanges.of(statement, List.of()).orElseThrow().expressions().map(Fragment::plain))
        .containsExactly("a + 1", "d");
  }

  @Test
  void aDamagedStatementIsTakenApartWholeOrNotAtAll() {
    var random = new Random(16);
    int understood = 0;
    for (int round = 0; round < 5000; round++) {
      var words = new ArrayList<>(List.of(STATEMENTS.get(round % STATEMENTS.size()).split(" ")));
      for (int edits = random.nextInt(4); edits > 0; edits--) {
        String word = words.remove(random.nextInt(words.size()));
        if (random.nextBoolean()) {
          words.add(random.nextInt(words.size()), word);
        }
      }
      SqlStatement statement =
          SqlStatement.split(String.join(" ", words), DbEngine.POSTGRES).getFirst();
      List<JsonNode> params = numbers(statement.marks());
      var _ = RowChanges.withoutLocks(statement, params);
      Fragment whole =
          switch (RowChanges.of(statement, params).orElse(null)) {
            case RowChange.Overwrite change -> change.statement();
            case RowChange.Insert insert -> insert.head().then(" ").then(insert.tail());
            case null -> null;
          };
      if (whole != null) {
        understood++;
        assertThat(whole.params()).as(statement.text()).isEqualTo(params);
        assertThat(whole.sql().text().strip()).isEqualTo(statement.text());
      }
    }
    assertThat(understood).isGreaterThan(1500);
  }

  private static List<JsonNode> numbers(int count) {
    return IntStream.range(0, count).<JsonNode>mapToObj(IntNode::valueOf).toList();
  }
}
