package io.hbaseconnect.cli.mapping;

import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.common.catalog.Catalog;
import io.hbaseconnect.common.catalog.CatalogEntry;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(
    name = "history",
    description =
        "Shows what each revision of a mapping changed, the newest first, as far back as the"
            + " catalog table keeps them. To print a whole one, use get --revision.")
final class MappingHistory extends CatalogCommand {
  @Override
  void run(Selection selection, Map<String, String> settings) {
    List<Catalog.Revision> revisions = selection.history();
    long oldest = revisions.get(revisions.size() - 1).entry().revision();
    for (int i = 0; i < revisions.size(); i++) {
      CatalogEntry before =
          i + 1 < revisions.size() ? revisions.get(i + 1).entry() : CatalogEntry.EMPTY;
      print(selection, revisions.get(i), before, oldest);
    }
    if (!json) {
      terminal.print(
          reach(selection, revisions.size(), revisions.get(0).entry().revision(), oldest));
    }
  }

  private void print(
      Selection selection, Catalog.Revision revision, CatalogEntry before, long oldest) {
    long number = revision.entry().revision();
    EntryChanges changes = EntryChanges.between(before, revision.entry());
    if (json) {
      terminal.print(
          selection.json(
              ImmutableMap.of(
                  "revision", number,
                  "time", revision.stored(),
                  "comparedWith", before.revision(),
                  "oldestKept", oldest,
                  "changes", changes.json())));
      return;
    }
    String gap =
        before.revision() == number - 1
            ? ""
            : before.revision() == 0
                ? ", in full"
                : ", compared with revision " + before.revision();
    terminal.print("Revision " + number + " of " + revision.stored() + gap);
    changes.lines().forEach(line -> terminal.print("  " + line));
  }

  private static String reach(Selection selection, int kept, long newest, long oldest) {
    if (oldest == 1) {
      return "The history goes back to the mapping's first revision.";
    }
    return """
    The history goes back to revision %d: the catalog table has kept %d of %d revisions.
    To keep more from now on, run alter '%s', {NAME => 'm', VERSIONS => %d} in the HBase shell.\
    """
        .formatted(
            oldest,
            kept,
            newest,
            selection.settings().catalogTable().orElseThrow(),
            Math.max(Catalog.KEPT_REVISIONS, 2 * kept));
  }
}
