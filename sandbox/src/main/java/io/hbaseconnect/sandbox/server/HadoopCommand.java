package io.hbaseconnect.sandbox.server;

import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Runs one of Hadoop's commands, given by its class, as the NameNode's user. */
public final class HadoopCommand {
  private HadoopCommand() {}

  public static void main(String[] arguments) throws Exception {
    Configuration settings = new Configuration();
    SecurityUtil.login(settings, "dfs.namenode.keytab.file", "dfs.namenode.kerberos.principal");
    Class<? extends Tool> command = Class.forName(arguments[0]).asSubclass(Tool.class);
    Tool tool =
        Arrays.stream(command.getConstructors()).anyMatch(any -> any.getParameterCount() == 0)
            ? command.getConstructor().newInstance()
            : command.getConstructor(Configuration.class).newInstance(settings);
    System.exit(ToolRunner.run(settings, tool, Arrays.copyOfRange(arguments, 1, arguments.length)));
  }
}
