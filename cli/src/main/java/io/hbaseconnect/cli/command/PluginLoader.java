package io.hbaseconnect.cli.command;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Loads one plugin as a worker does. Its own jars come first, except for the classes through which
 * Connect talks to it.
 */
final class PluginLoader extends URLClassLoader {
  private static final Pattern SHARED =
      Pattern.compile("(java|javax|org\\.w3c|org\\.xml|org\\.apache\\.kafka|org\\.slf4j)\\..*");

  private PluginLoader(URL[] jars) {
    super(jars, PluginLoader.class.getClassLoader());
  }

  /** The loader of the first plugin that has a class. Each entry of a folder is a plugin. */
  static Optional<ClassLoader> find(List<Path> pluginPath, String className) throws IOException {
    for (Path folder : pluginPath.stream().filter(Files::isDirectory).toList()) {
      for (Path plugin : MoreFiles.listFiles(folder).stream().sorted().toList()) {
        PluginLoader loader = new PluginLoader(jars(plugin));
        if (loader.owns(className)) {
          return Optional.of(loader);
        }
        loader.close();
      }
    }
    return Optional.empty();
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      return findLoadedClass(name) == null && !SHARED.matcher(name).matches() && owns(name)
          ? findClass(name)
          : super.loadClass(name, resolve);
    }
  }

  private boolean owns(String className) {
    return findResource(className.replace('.', '/') + ".class") != null;
  }

  private static URL[] jars(Path plugin) throws IOException {
    List<URL> jars = new ArrayList<>();
    try (Stream<Path> files = Files.walk(plugin, FileVisitOption.FOLLOW_LINKS)) {
      for (Path jar : files.filter(file -> file.toString().endsWith(".jar")).sorted().toList()) {
        jars.add(jar.toUri().toURL());
      }
    }
    return jars.toArray(URL[]::new);
  }
}
