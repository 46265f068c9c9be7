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
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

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
    for (Path plugin : plugins(pluginPath)) {
      List<URL> urls = new ArrayList<>();
      for (Path jar : jars(plugin)) {
        urls.add(jar.toUri().toURL());
      }
      PluginLoader loader = new PluginLoader(urls.toArray(URL[]::new));
      if (loader.owns(className)) {
        return Optional.of(loader);
      }
      loader.close();
    }
    return Optional.empty();
  }

  /** The first class in any plugin that has one of these names without its package. */
  static Optional<String> fullName(List<Path> pluginPath, List<String> names) throws IOException {
    for (Path plugin : plugins(pluginPath)) {
      for (Path path : jars(plugin)) {
        try (ZipFile jar = new ZipFile(path.toFile())) {
          Optional<String> found =
              jar.stream()
                  .map(ZipEntry::getName)
                  .filter(
                      file -> names.stream().anyMatch(name -> file.endsWith("/" + name + ".class")))
                  .findFirst();
          if (found.isPresent()) {
            return found.map(file -> file.replaceFirst("\\.class$", "").replace('/', '.'));
          }
        }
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

  private static List<Path> plugins(List<Path> pluginPath) throws IOException {
    List<Path> plugins = new ArrayList<>();
    for (Path folder : pluginPath.stream().filter(Files::isDirectory).toList()) {
      plugins.addAll(MoreFiles.listFiles(folder).stream().sorted().toList());
    }
    return plugins;
  }

  private static List<Path> jars(Path plugin) throws IOException {
    try (Stream<Path> files = Files.walk(plugin, FileVisitOption.FOLLOW_LINKS)) {
      return files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
    }
  }
}
