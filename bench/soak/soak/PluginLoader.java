package soak;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;

/** Loads one generation of the plug-in. Odd ones have names that never come again, as scripts do; even ones share
 * theirs, as an application that is deployed again does. */
public final class PluginLoader extends ClassLoader {
    private static final String PACKAGE = "soak.plugin", MODEL = "_00000000";

    public final long generation;
    private final String suffix;

    private PluginLoader(long generation) {
        this.generation = generation;
        suffix = "_%08x".formatted(generation % 2 == 1 ? (int) generation : 2);
    }

    static Service load(long generation) throws ReflectiveOperationException {
        PluginLoader loader = new PluginLoader(generation);
        return (Service) loader.loadClass(PACKAGE + loader.suffix + ".Plugin").getConstructor().newInstance();
    }

    /** The parent is not asked for the plug-in's classes, as it would keep a lock for each name for ever. */
    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith(PACKAGE)) return super.loadClass(name, resolve);
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : findClass(name);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try (InputStream in = getSystemResourceAsStream(name.replace(suffix, MODEL).replace('.', '/') + ".class")) {
            if (in == null) throw new ClassNotFoundException(name);
            byte[] bytes = new String(in.readAllBytes(), ISO_8859_1).replace(MODEL, suffix).getBytes(ISO_8859_1);
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
