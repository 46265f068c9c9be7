package io.hbaseconnect.sink.input;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table that a statement of MySQL's log has taken rows from. The tools pass such a statement on
 * as text, and name at most its first table.
 *
 * @param database null if neither the statement nor its envelope has one
 * @param table {@link #ALL} for a database that is dropped
 */
record MySqlDdl(Truncation.Kind kind, @Nullable String database, String table) {
  static final String ALL = "*";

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
  private static final Pattern PARTITION =
      statement(
          "alter (?:online |ignore )*+table\\b\\s*+(?:if exists\\b\\s*+)?+(NAME)\\s*+"
              + "(?:truncate|drop|exchange|convert) partition\\b");

  /** None for any other statement. */
  static List<MySqlDdl> of(@Nullable Object sql, @Nullable Object database) {
    String text =
        sql instanceof String given
            ? COMMENT.matcher(EXECUTED.matcher(given).replaceAll(" $1 ")).replaceAll(" ")
            : "";
    String current = database instanceof String name && !name.isEmpty() ? name : null;
    Matcher found = DATABASE.matcher(text);
    if (found.lookingAt()) {
      return List.of(new MySqlDdl(Truncation.Kind.DROP, unquoted(found.group(1)), ALL));
    } else if (found.usePattern(PARTITION).lookingAt()) {
      return named(Truncation.Kind.PARTITION, found.group(1), current);
    }
    return found.usePattern(DROP).lookingAt() || found.usePattern(REPLACE).lookingAt()
        ? named(Truncation.Kind.DROP, found.group(1), current)
        : List.of();
  }

  String fullName() {
    return database == null ? table : database + "." + table;
  }

  private static List<MySqlDdl> named(
      Truncation.Kind kind, String names, @Nullable String current) {
    return NAMES.matcher(names).results().map(name -> named(kind, name, current)).toList();
  }

  private static MySqlDdl named(Truncation.Kind kind, MatchResult name, @Nullable String current) {
    return new MySqlDdl(
        kind, name.group(1) == null ? current : unquoted(name.group(1)), unquoted(name.group(2)));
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
