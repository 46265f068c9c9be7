package io.hbaseconnect.distribution;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.lang.ConditionEvents;
import com.tngtech.archunit.lang.SimpleConditionEvent;
import java.util.Arrays;
import java.util.List;

/** The product's structure, for the packages below a root. */
record ArchitectureRules(String root) {
  /** Each may use only those before it. The last of a module holds what Connect loads by name. */
  private static final List<String> LAYERS =
      List.of(
          "common",
          "common.text",
          "common.mapping",
          "common.codec",
          "common.record",
          "common.expression",
          "common.config",
          "common.connection",
          "common.catalog",
          "common.catalog.hive",
          "common.metrics",
          "common.sort",
          "sink.config",
          "sink.change",
          "sink.input",
          "sink.translate",
          "sink.offset",
          "sink.dedup",
          "sink.table",
          "sink.buffer",
          "sink.write",
          "sink.sort",
          "sink.bulk",
          "sink.task",
          "sink.validation",
          "sink",
          "source.filter",
          "source.config",
          "source.offset",
          "source.assignment",
          "source.decode",
          "source.form",
          "source.state",
          "source.store",
          "source.table",
          "source.sent",
          "source.feed",
          "source.feed.snapshot",
          "source.feed.window",
          "source.feed.log",
          "source.feed.log.peer",
          "source.feed.sweep",
          "source.feed.resend",
          "source.send",
          "source.validation",
          "source.read",
          "source.task",
          "source.lookup",
          "source.inspect",
          "source",
          "cli.command",
          "cli.worker",
          "cli.spill",
          "cli.compare",
          "cli.verify",
          "cli.status",
          "cli.infer",
          "cli.mapping",
          "cli");

  private static final List<String> WITHOUT_IO =
      List.of(
          "common.text",
          "common.mapping",
          "common.codec",
          "common.record",
          "common.expression",
          "sink.change",
          "sink.input",
          "sink.translate",
          "sink.offset",
          "sink.dedup",
          "sink.buffer",
          "source.filter",
          "source.offset",
          "source.decode",
          "source.form",
          "source.state",
          "source.table",
          "source.sent",
          "source.feed",
          "source.feed.snapshot",
          "source.feed.window",
          "source.feed.log",
          "source.feed.sweep",
          "source.feed.resend",
          "source.send",
          "cli.compare",
          "cli.infer");

  private static final String IO =
      "java\\.(net|nio\\.file)\\..*|org\\.apache\\.kafka\\.clients\\.(admin\\..*|.*(Consumer|Producer))"
          + "|org\\.apache\\.hadoop\\.hbase\\.client\\.(Async)?(Connection|ConnectionFactory|Table|Admin|BufferedMutator|ResultScanner|(Table)?RegionLocator)"
          + "|.*\\.(HBaseClient|Catalog|HCatalog|StateTable|TableScans|ResultStream|\\w+Provisioner)";

  ArchRule layers() {
    return classes()
        .should(
            new ArchCondition<>("use only the layers before their own") {
              @Override
              public void check(JavaClass type, ConditionEvents events) {
                if (layer(type) < 0) {
                  events.add(
                      SimpleConditionEvent.violated(type, type.getName() + " is in no layer"));
                }
                type.getDirectDependenciesFromSelf().stream()
                    .filter(use -> layer(use.getTargetClass().getBaseComponentType()) > layer(type))
                    .forEach(
                        use ->
                            events.add(SimpleConditionEvent.violated(use, use.getDescription())));
              }
            });
  }

  ArchRule noCycles() {
    return slices().matching(root + ".(**)").should().beFreeOfCycles();
  }

  /** The layers already keep the sink from the source. */
  ArchRule sourceIgnoresSink() {
    return noClasses()
        .that()
        .resideInAPackage(root + ".source..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(root + ".sink..");
  }

  ArchRule writingNeverTranslates() {
    return noClasses()
        .that()
        .resideInAnyPackage(
            packages(List.of("sink.dedup", "sink.buffer", "sink.write", "sink.sort", "sink.bulk")))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages(List.of("sink.input", "sink.translate")));
  }

  ArchRule decisionsDoNoInputOrOutput() {
    return noClasses()
        .that()
        .resideInAnyPackage(packages(WITHOUT_IO))
        .should()
        .dependOnClassesThat()
        .haveNameMatching(IO);
  }

  private int layer(JavaClass type) {
    return Arrays.asList(packages(LAYERS)).indexOf(type.getPackageName());
  }

  private String[] packages(List<String> names) {
    return names.stream().map(name -> root + "." + name).toArray(String[]::new);
  }
}
