package jdk.nashorn.api.scripting;

/**
 * Maxwell 1.22 asks of each value whether it is of this class, which left the JDK in version 15.
 * Only a JavaScript filter would make one.
 */
public final class ScriptObjectMirror {
  private ScriptObjectMirror() {}
}
