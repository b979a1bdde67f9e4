package dev.sluice.launcher;

import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.sluice.core.area.Area;
import dev.sluice.core.area.AreaContext;
import dev.sluice.core.area.Binder;
import dev.sluice.core.area.Call;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Stored;
import dev.sluice.core.text.Names;
import dev.sluice.core.text.TextFiles;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.core.tool.ToolSpec;
import dev.sluice.gateway.Areas;
import dev.sluice.sql.model.DbEngine;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
  private static final JavaClasses SLUICE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("testkit"))
          .importPackages("dev.sluice");

  private static final String[] TARGETS = {
    "dev.sluice.sql..", "dev.sluice.ssh..", "dev.sluice.http..", "dev.sluice.redis.."
  };

  @Test
  void onlyTheGatewayOpensAnAreaOrBindsAnOperation() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.sluice.gateway..")
        .should()
        .callMethodWhere(target(name("open")).and(target(owner(assignableTo(Area.class)))))
        .orShould()
        .callMethodWhere(target(name("bind")).and(target(owner(assignableTo(Binder.class)))))
        .check(SLUICE);
  }

  @Test
  void onlyTheGatewayMakesTheContextThatRevealsSecrets() {
    classes()
        .that()
        .implement(Call.class)
        .or()
        .implement(AreaContext.class)
        .should()
        .resideInAPackage("dev.sluice.gateway")
        .check(SLUICE);
  }

  @Test
  void onlyTheGatewayAndTheLauncherUseTheStore() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "dev.sluice.store..", "dev.sluice.gateway..", "dev.sluice.launcher..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.sluice.store..", "dev.sluice.gateway..")
        .check(SLUICE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sql",
        "ssh",
        "http",
        "redis",
        "flows",
        "entities",
        "evidence",
        "charts",
        "dashboards"
      })
  void anAreaSharesNoToolActionOrEngine(String area) {
    String root = "dev.sluice." + area;
    noClasses()
        .that()
        .resideOutsideOfPackage(root + "..")
        .should()
        .dependOnClassesThat(
            resideInAPackage(root + "..")
                .and(
                    resideOutsideOfPackages(
                        root + ".model..",
                        root + ".source..",
                        "dev.sluice.flows.template",
                        "dev.sluice.charts.paint",
                        "dev.sluice.sql.dialect.duckdb")))
        .check(SLUICE);
  }

  @Test
  void thePipelineKnowsNoTarget() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.sluice.core..",
            "dev.sluice.policy..",
            "dev.sluice.gateway..",
            "dev.sluice.store..",
            "dev.sluice.tools..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(TARGETS)
        .check(SLUICE);
  }

  /** Evidence picks the engine of its own database in one place, LocalFiles. */
  @Test
  void onlyADialectNamesItsEngine() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.sluice.sql.dialect..")
        .and()
        .haveNameNotMatching(".*\\.DbEngine")
        .should()
        .accessFieldWhere(target(owner(equivalentTo(DbEngine.class))))
        .check(SLUICE);
    noClasses()
        .that()
        .resideInAnyPackage("dev.sluice.sql..", "dev.sluice.entities..")
        .and()
        .resideOutsideOfPackage("dev.sluice.sql.dialect.*..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.postgresql..", "org.mariadb..", "org.sqlite..", "org.h2..", "org.duckdb..")
        .check(SLUICE);
  }

  @Test
  void onlyTheRegistryReachesIntoADialect() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.sluice.sql.dialect..")
        .should()
        // Exports and local tables write Parquet through DuckDB's package.
        .dependOnClassesThat(
            JavaClass.Predicates.resideInAPackage("dev.sluice.sql.dialect.*..")
                .and(DescribedPredicate.not(JavaClass.Predicates.resideInAPackage("..duckdb"))))
        .check(SLUICE);
    slices().matching("dev.sluice.sql.dialect.(*)..").should().notDependOnEachOther().check(SLUICE);
  }

  @Test
  void toolsAndPolicyDoNoInputOrOutput() {
    noClasses()
        .that()
        .implement(ToolInput.class)
        .or()
        .resideInAnyPackage(
            "dev.sluice.*.tools..", "dev.sluice.*.classify..", "dev.sluice.policy..")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(
            Files.class,
            TextFiles.class,
            Socket.class,
            InetAddress.class,
            ProcessBuilder.class,
            FileInputStream.class,
            FileOutputStream.class)
        .orShould()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.sql..",
            "java.net.http..",
            "org.apache.hc..",
            "dev.sluice.*.engine..",
            "dev.sluice.*.actions..")
        .check(SLUICE);
  }

  /** Sockets and the terminal keep to the real time. */
  @Test
  void timeComesFromAClock() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.sluice.transport..", "dev.sluice.shell..")
        .should()
        .callMethod(Instant.class, "now")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .check(SLUICE);
  }

  @Test
  void onlyTheTransportSeesTheMcpSdk() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.sluice.transport..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.modelcontextprotocol..", "reactor..")
        .check(SLUICE);
  }

  @Test
  void frontEndsNeverPlanForThemselves() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.sluice.gateway..", "dev.sluice..tools..")
        .should()
        .callMethod(ToolInput.class, "plan", Scope.class)
        .check(SLUICE);
  }

  @Test
  void everyDeclaredToolIsARecordInTheCatalog() {
    classes()
        .that()
        .areAnnotatedWith(Tool.class)
        .should()
        .beRecords()
        .andShould()
        .implement(ToolInput.class)
        .check(SLUICE);
    assertThat(
            SLUICE.stream()
                .filter(type -> type.isAnnotatedWith(Tool.class))
                .map(JavaClass::getSimpleName)
                .map(name -> Names.separated(name, '_')))
        .containsExactlyInAnyOrderElementsOf(
            Areas.installed().tools().all().stream().map(ToolSpec::name).toList());
  }

  @Test
  void noTwoStoredTypesShareAnId() {
    assertThat(
            SLUICE.stream()
                .filter(type -> type.isAnnotatedWith(Stored.class))
                .map(type -> type.getAnnotationOfType(Stored.class).id()))
        .doesNotHaveDuplicates();
  }
}
