// JNI, small: functions that do next to nothing, so that the call is all the cost. Needs cc.
// flags: --enable-native-access=ALL-UNNAMED
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongSupplier;

public final class JniCalls implements LongSupplier {
    private static final String SOURCE = """
            #include <jni.h>
            #define NATIVE(type, name, ...) JNIEXPORT type Java_JniCalls_##name(JNIEnv *env, jobject self, ##__VA_ARGS__)
            NATIVE(void, nothing) {}
            NATIVE(jint, add, jint a, jint b) { return a + b; }
            NATIVE(jboolean, isOdd, jlong a) { return a & 1; }
            NATIVE(jdouble, scale, jdouble a, jfloat b, jint c) { return a * b + c; }
            NATIVE(jobject, choose, jboolean first, jobject a, jobject b) { return first ? a : b; }
            NATIVE(jlong, mix, jint a, jlong b, jint c, jlong d, jdouble e, jint f, jint g) { return a + b + c + d + e + f + g; }
            """;

    private static native void nothing();
    private static native int add(int a, int b);
    private native boolean isOdd(long a);
    private static native double scale(double a, float b, int c);
    private static native String choose(boolean first, String a, String b);
    private static native long mix(int a, long b, int c, long d, double e, int f, int g);

    public JniCalls() throws Exception {
        buildAndLoad();
    }

    private static void buildAndLoad() throws Exception {
        Path folder = Files.createTempDirectory("JniCalls");
        Path source = Files.writeString(folder.resolve("library.c"), SOURCE), library = folder.resolve("library.so");
        String headers = System.getProperty("java.home") + "/include";
        Process cc = new ProcessBuilder("cc", "-O2", "-shared", "-fPIC", "-I" + headers, "-I" + headers + "/linux",
                source.toString(), "-o", library.toString()).inheritIO().start();
        if (cc.waitFor() != 0) {
            throw new IllegalStateException("cc could not build " + source);
        }
        System.load(library.toString());
        for (Path path : new Path[] {source, library, folder}) {
            Files.delete(path);
        }
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        for (int i = 0; i < 250_000; i++) {
            nothing();
            sum += add(i, 3) + (long) scale(i, 0.5f, 1) + choose(isOdd(i), "odd", "even").length();
            sum += mix(i, 2, 3, 4, 5, 6, 7);
        }
        return sum;
    }
}
