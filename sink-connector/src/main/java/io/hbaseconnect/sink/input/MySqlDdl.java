package io.hbaseconnect.sink.input;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import com.google.common.base.Splitter;
import io.hbaseconnect.sink.input.InputFormat.DroppedDatabase;
import io.hbaseconnect.sink.input.InputFormat.Part;
import io.hbaseconnect.sink.input.InputFormat.Removal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the statements of MySQL's log. The tools pass a statement on as text, and name at most its
 * first table.
 */
final class MySqlDdl {
  /**
   * A table's name.
   *
   * @param database null if neither the statement nor its envelope has one
   */
  record Name(@Nullable String database, String table) {
    String full() {
      return database == null ? table : database + "." + table;
    }
  }

  private static final String WORD = "(`(?:[^`]|``)++`|\"[^\"]++\"|[\\w$\\P{ASCII}]++)";
  private static final String NAME = "(?:" + WORD + "\\s*+\\.\\s*+)?" + WORD;
  private static final Pattern NAMES = Pattern.compile(NAME);

  /** MySQL runs what is in such a comment, and logs the word TEMPORARY in one. */
  private static final Pattern EXECUTED = Pattern.compile("(?s)/\\*M?!\\d*+(.*?)\\*/");

  private static final Pattern COMMENT =
      Pattern.compile("(?s)/\\*.*?\\*/|\\A(?:\\s*+(?:--|#)[^\\n]*+)++");
  private static final Pattern DROP =
      statement("drop tables?\\b\\s*+(?:if exists\\b\\s*+)?+(NAME(?:\\s*+,\\s*+NAME)*+)");
  private static final Pattern REPLACE = statement("create or replace table\\b\\s*+(NAME)");
  private static final Pattern DATABASE =
      statement("drop (?:database|schema)\\b\\s*+(?:if exists\\b\\s*+)?+" + WORD);
  private static final String ALTER =
      "alter (?:online |ignore )*+table\\b\\s*+(?:if exists\\b\\s*+)?+(NAME)\\s*+";
  private static final Pattern PARTITION =
      statement(ALTER + "(?:truncate|drop|exchange|convert) partition\\b");
  private static final Pattern ALTERED = statement(ALTER);
  private static final String COLUMN =
      "\\b\\s*+(?:column\\b\\s*+)?+(?:if exists\\b\\s*+)?+" + WORD + "\\s*+";
  private static final Pattern DROP_COLUMN =
      statement("drop" + COLUMN + "(?:;|$|restrict\\b|cascade\\b)");
  private static final Pattern RENAME_COLUMN =
      statement("(?:change|rename(?= column\\b))" + COLUMN + "(?:to\\b\\s*+)?+" + WORD);

  private MySqlDdl() {}

  /** The removals that a statement makes, which the function gives for each table. */
  static List<Part> parts(
      @Nullable Object sql,
      @Nullable Object database,
      BiFunction<Truncation.Kind, Name, List<Removal>> removals) {
    String current = database instanceof String name && !name.isEmpty() ? name : null;
    Matcher found = DATABASE.matcher(uncommented(sql));
    Truncation.Kind kind;
    if (found.lookingAt()) {
      String name = unquoted(found.group(1));
      return List.of(
          new DroppedDatabase(
              name, table -> removals.apply(Truncation.Kind.DROP, new Name(name, table))));
    } else if (found.usePattern(PARTITION).lookingAt()) {
      kind = Truncation.Kind.PARTITION;
    } else if (found.usePattern(DROP).lookingAt() || found.usePattern(REPLACE).lookingAt()) {
      kind = Truncation.Kind.DROP;
    } else {
      return List.of();
    }
    return names(found.group(1), current).stream()
        .<Part>flatMap(table -> removals.apply(kind, table).stream())
        .toList();
  }

  /** The columns that an {@code ALTER TABLE} drops, or gives another name. */
  static Set<String> droppedColumns(@Nullable Object sql) {
    String text = uncommented(sql);
    Matcher altered = ALTERED.matcher(text);
    Set<String> columns = new HashSet<>();
    for (String clause :
        Splitter.on(',').split(altered.lookingAt() ? text.substring(altered.end()) : "")) {
      Matcher found = DROP_COLUMN.matcher(clause);
      if (found.lookingAt()
          || (found.usePattern(RENAME_COLUMN).lookingAt()
              && !unquoted(found.group(1)).equalsIgnoreCase(unquoted(found.group(2))))) {
        columns.add(unquoted(found.group(1)));
      }
    }
    return columns;
  }

  /** The tables in a list such as {@code "shop"."users", orders}. */
  static List<Name> names(String list, @Nullable String currentDatabase) {
    return NAMES
        .matcher(list)
        .results()
        .map(
            name ->
                new Name(
                    name.group(1) == null ? currentDatabase : unquoted(name.group(1)),
                    unquoted(name.group(2))))
        .toList();
  }

  private static String uncommented(@Nullable Object sql) {
    return sql instanceof String text
        ? COMMENT.matcher(EXECUTED.matcher(text).replaceAll(" $1 ")).replaceAll(" ")
        : "";
  }

  private static String unquoted(String word) {
    return word.startsWith("`") || word.startsWith("\"")
        ? word.substring(1, word.length() - 1).replace("``", "`")
        : word;
  }

  private static Pattern statement(String words) {
    return Pattern.compile(
        "\\s*+" + words.replace(" ", "\\s++").replace("NAME", NAME), CASE_INSENSITIVE);
  }
}
