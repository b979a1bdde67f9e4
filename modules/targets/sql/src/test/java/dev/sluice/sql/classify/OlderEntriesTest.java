package dev.sluice.sql.classify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.Json;
import dev.sluice.sql.model.Hidden;
import dev.sluice.sql.model.Lineage;
import dev.sluice.sql.model.Table;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OlderEntriesTest {
  @Test
  void anEntryWithOnlyItsColumnsIsFollowed() {
    Hidden entry =
        Json.read(
            """
            {"table":"users","column":"name","layout":{"columns":["id","name","email"]},"personal":true}""",
            Hidden.class);
    List<Table> catalog =
        List.of(
            table("users", "id", "name", "email"),
            table("users_old", "id", "name", "email"),
            table("products", "id", "name", "price"));
    var known =
        new KnownTables(
            names ->
                catalog.stream()
                    .filter(table -> names.contains(table.name()))
                    .map(table -> new KnownTables.Entry("main", table))
                    .toList(),
            _ -> List.of());
    assertThat(Renames.follow(List.of(entry), known, List.of(), () -> catalog).get(entry))
        .allMatch(Hidden::personal)
        .map(Hidden::toString)
        .containsOnly("users.name", "users_old.name");
  }

  @Test
  void aLineageWithOnlyItsTablesLoads() {
    Lineage lineage =
        Json.read("{\"connection\":\"db\",\"tables\":[\"users\"],\"cleared\":[]}", Lineage.class);
    assertThat(lineage.mayRead("users")).isTrue();
    assertThat(lineage.shown()).isEmpty();
    assertThat(lineage.origins()).isEmpty();
  }

  private static Table table(String name, String... columns) {
    List<Table.Field> fields =
        Stream.of(columns)
            .map(
                each ->
                    new Table.Field(each, "text", true, null, Table.Generated.NO, List.of(), null))
            .toList();
    return new Table(
        null, name, "table", fields, List.of(), List.of(), List.of(), List.of(), null, null);
  }
}
