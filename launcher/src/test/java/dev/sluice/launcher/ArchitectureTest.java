package dev.sluice.launcher;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Stored;
import dev.sluice.core.text.Names;
import dev.sluice.core.text.TextFiles;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.core.tool.ToolSpec;
import dev.sluice.tools.Tools;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
  private static final JavaClasses SLUICE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("testkit"))
          .importPackages("dev.sluice");

  @ParameterizedTest
  @ValueSource(strings = {"sql", "ssh", "http", "chart", "data", "policy"})
  void onlyTheGatewayUses(String module) {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.sluice." + module + "..", "dev.sluice.gateway..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.sluice." + module + "..")
        .check(SLUICE);
  }

  @Test
  void toolsAndPolicyDoNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.sluice.tools..", "dev.sluice.policy..")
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
            "java.sql..", "java.net.http..", "dev.sluice.store..", "dev.sluice.gateway..")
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
        .resideOutsideOfPackages("dev.sluice.gateway..", "dev.sluice.tools..")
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
            Tools.catalog().all().stream().map(ToolSpec::name).toList());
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
