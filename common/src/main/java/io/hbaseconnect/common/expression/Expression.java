package io.hbaseconnect.common.expression;

import io.hbaseconnect.common.codec.BadValue;
import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.common.text.Suggestions;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.jexl3.JexlBuilder;
import org.apache.commons.jexl3.JexlEngine;
import org.apache.commons.jexl3.JexlException;
import org.apache.commons.jexl3.JexlFeatures;
import org.apache.commons.jexl3.JexlScript;
import org.apache.commons.jexl3.introspection.JexlPermissions;
import org.apache.commons.jexl3.introspection.JexlSandbox;
import org.apache.commons.jexl3.introspection.JexlUberspect.JexlResolver;
import org.apache.commons.jexl3.introspection.JexlUberspect.PropertyResolver;
import org.jspecify.annotations.Nullable;

/**
 * A JEXL expression over a record's fields and {@code kafka.*}. It can call only the string methods
 * and {@link Functions} that are listed here, so it reaches no class, file, loop or socket.
 */
public final class Expression {
  public static final int MAX_LENGTH = 1000;
  public static final int MAX_DEPTH = 8;

  private static final List<String> STRING_METHODS =
      List.of(
          "charAt",
          "concat",
          "contains",
          "endsWith",
          "equals",
          "equalsIgnoreCase",
          "indexOf",
          "isBlank",
          "isEmpty",
          "lastIndexOf",
          "length",
          "matches",
          "replace",
          "replaceAll",
          "replaceFirst",
          "split",
          "startsWith",
          "strip",
          "substring",
          "toLowerCase",
          "toString",
          "toUpperCase",
          "trim");
  private static final List<String> WORD_OPERATORS =
      List.of(
          "size", "empty", "not", "and", "or", "eq", "ne", "lt", "le", "gt", "ge", "div", "mod");
  private static final Pattern LITERAL =
      Pattern.compile("'(?:\\\\.|[^'\\\\])*+'|\"(?:\\\\.|[^\"\\\\])*+\"", Pattern.DOTALL);
  private static final Pattern CALL = Pattern.compile("(\\.\\s*)?([A-Za-z_]\\w*+)\\s*\\(");

  private static final Pattern LITERAL_OR_CALL =
      Pattern.compile(LITERAL.pattern() + "|" + CALL.pattern(), Pattern.DOTALL);

  /** A range is a loop, and the others could hide a quote, and with it code, from the checks. */
  private static final Pattern FORBIDDEN = Pattern.compile("\\.\\.|//|/\\*|#|(?<![=!])~/");

  /** A dot or an index finds an entry or an element, and never a getter such as getClass. */
  private static final List<PropertyResolver> ELEMENTS =
      List.of(JexlResolver.MAP, JexlResolver.LIST);

  private static final JexlEngine ENGINE = engine();

  private final JexlScript script;

  private Expression(JexlScript script) {
    this.script = script;
  }

  /** Throws an {@link IllegalArgumentException} that says what is wrong with the text. */
  public static Expression compile(String text) {
    if (text.isBlank() || text.length() > MAX_LENGTH) {
      throw new IllegalArgumentException("An expression has 1 to " + MAX_LENGTH + " characters.");
    }
    String code = LITERAL.matcher(text).replaceAll("''");
    checkCharacters(code);
    Matcher forbidden = FORBIDDEN.matcher(code);
    if (forbidden.find()) {
      throw new IllegalArgumentException(
          "An expression cannot hold "
              + forbidden.group()
              + " outside quotes: it has no ranges, comments or pattern literals.");
    }
    CALL.matcher(code).results().forEach(call -> checkCall(call.group(2), call.group(1) != null));
    try {
      String source = withReceivers(text);
      ENGINE.createExpression(source); // A script, which alone lists variables, could be several.
      return new Expression(ENGINE.createScript(source));
    } catch (JexlException e) {
      throw new IllegalArgumentException(
          "This is not an expression that can be used here: "
              + e.getDetail()
              + " near column "
              + e.getInfo().getColumn()
              + ". Assignments, loops and new objects are not allowed.",
          e);
    }
  }

  /** Whether the result is the same for every record. */
  public boolean isConstant() {
    return script.getVariables().stream().allMatch(path -> path.get(0).equals(Variables.FUNCTIONS));
  }

  /** Whether it names this variable, a part of it, or something around it. */
  public boolean reads(String... variable) {
    return script.getVariables().stream()
        .anyMatch(
            path -> {
              int shared = Math.min(path.size(), variable.length);
              return path.subList(0, shared).equals(List.of(variable).subList(0, shared));
            });
  }

  /** Whether it names a field of the row, and not only what is under {@code kafka}. */
  public boolean readsRow() {
    return script.getVariables().stream().anyMatch(path -> !path.get(0).equals("kafka"));
  }

  /**
   * The result as a plain value. Throws {@link BadValue}, without the values that were involved.
   */
  public @Nullable Object evaluate(RecordView record) {
    try {
      Object result = script.execute(new Variables(record));
      if (result instanceof Character letter) {
        return letter.toString();
      }
      return result != null && result.getClass().isArray() && !(result instanceof byte[])
          ? Functions.list(result)
          : result;
    } catch (JexlException.Variable e) {
      throw new BadValue(
          "needs the field \""
              + e.getVariable()
              + "\", which is "
              + (e.isUndefined() ? "missing" : "null"),
          "Give it a default, as in (name ?? 'none').");
    } catch (JexlException e) {
      if (e.getCause() instanceof BadValue cause) {
        throw cause;
      }
      throw new BadValue(
          "cannot be evaluated near column " + e.getInfo().getColumn(),
          "Check that the fields there are not null and have the types that it expects.");
    }
  }

  /** Turns functions into methods, because in JEXL a field named day would hide day(). */
  private static String withReceivers(String text) {
    return LITERAL_OR_CALL
        .matcher(text)
        .replaceAll(
            found ->
                found.group(1) == null
                        && found.group(2) != null
                        && Functions.NAMES.contains(found.group(2))
                    ? Matcher.quoteReplacement(Variables.FUNCTIONS) + ".$0"
                    : "$0");
  }

  /** Runs before the parser, whose time grows exponentially with the depth of brackets. */
  private static void checkCharacters(String code) {
    int depth = 0;
    for (int i = 0; i < code.length(); i++) {
      char c = code.charAt(i);
      depth += "([{".indexOf(c) >= 0 ? 1 : ")]}".indexOf(c) >= 0 ? -1 : 0;
      if (depth > MAX_DEPTH) {
        throw new IllegalArgumentException(
            "Brackets in an expression can be nested " + MAX_DEPTH + " deep.");
      } else if (c == '`') {
        throw new IllegalArgumentException(
            "An expression has no backticks. Write kafka.value['odd name'] for a field with an odd"
                + " name.");
      }
    }
  }

  private static void checkCall(String name, boolean method) {
    List<String> known = method ? STRING_METHODS : Functions.NAMES;
    if (!known.contains(name) && (method || !WORD_OPERATORS.contains(name))) {
      throw new IllegalArgumentException(
          "An expression cannot call \""
              + name
              + "\". The "
              + (method ? "methods" : "functions")
              + " are "
              + String.join(", ", known)
              + "."
              + Suggestions.hint(name, known));
    }
  }

  private static JexlEngine engine() {
    // The flags are read, write and execute. False blocks all; true allows all, or the names given.
    JexlSandbox sandbox = new JexlSandbox(false, true);
    sandbox
        .permissions(String.class.getName(), false, false, true)
        .execute(
            STRING_METHODS.stream()
                .filter(name -> !Arithmetic.PATTERN_METHODS.contains(name))
                .toArray(String[]::new));
    sandbox
        .permissions(Arithmetic.class.getName(), false, false, true)
        .execute(Arithmetic.PATTERN_METHODS.toArray(String[]::new));
    sandbox
        .permissions(Functions.class.getName(), false, false, true)
        .execute(Functions.NAMES.toArray(String[]::new));
    for (Class<?> container : List.of(Map.class, List.class, String[].class)) {
      sandbox.permissions(container.getName(), true, true, false, false);
    }
    sandbox.permissions(Number.class.getName(), true, false, false, true).execute("toString");
    JexlFeatures features =
        JexlFeatures.createNone()
            .methodCall(true)
            .structuredLiteral(true)
            .arrayReferenceExpr(true)
            .comparatorNames(true);
    return new JexlBuilder()
        .features(features)
        .arithmetic(new Arithmetic())
        .permissions(new JexlPermissions.ClassPermissions(Functions.class, Arithmetic.class))
        .sandbox(sandbox)
        .strategy((operator, object) -> ELEMENTS)
        .strict(true)
        .silent(false)
        .safe(false)
        .antish(false)
        .create();
  }
}
