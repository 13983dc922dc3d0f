// JNI, large: native code that works on strings, arrays and fields, makes objects, calls back and throws. Needs cc.
// flags: --enable-native-access=ALL-UNNAMED
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongSupplier;

public final class JniData implements LongSupplier {
    private static final String SOURCE = """
            #include <jni.h>
            #include <string.h>
            #define NATIVE(type, name, ...) JNIEXPORT type Java_JniData_##name(JNIEnv *env, jobject self, ##__VA_ARGS__)
            #define JNI(function, ...) (*env)->function(env, __VA_ARGS__)
            static jfieldID total;
            static jmethodID visit;
            NATIVE(void, prepare) {
                total = JNI(GetFieldID, self, "total", "J");
                visit = JNI(GetMethodID, self, "visit", "(ILjava/lang/String;)I");
            }
            NATIVE(void, scan, jobjectArray words) {
                for (jsize i = 0, count = JNI(GetArrayLength, words); i < count; i++) {
                    jstring word = JNI(GetObjectArrayElement, words, i);
                    const char *text = JNI(GetStringUTFChars, word, NULL);
                    jstring tail = JNI(NewStringUTF, text + strlen(text) / 2);
                    JNI(ReleaseStringUTFChars, word, text);
                    jint seen = JNI(CallIntMethod, self, visit, i, tail);
                    JNI(SetLongField, self, total, JNI(GetLongField, self, total) + seen);
                    JNI(DeleteLocalRef, tail);
                    JNI(DeleteLocalRef, word);
                }
            }
            NATIVE(jintArray, sample, jintArray numbers, jint start) {
                jint part[64];
                JNI(GetIntArrayRegion, numbers, start, 64, part);
                jint *all = JNI(GetPrimitiveArrayCritical, numbers, NULL);
                part[0] += all[start / 2];
                JNI(ReleasePrimitiveArrayCritical, numbers, all, JNI_ABORT);
                jintArray result = JNI(NewIntArray, 64);
                JNI(SetIntArrayRegion, result, 0, 64, part);
                return result;
            }
            NATIVE(jint, last, jintArray numbers) {
                jintArray kept = JNI(NewGlobalRef, numbers);
                jint *copy = JNI(GetIntArrayElements, kept, NULL), value = copy[JNI(GetArrayLength, kept) - 1];
                JNI(ReleaseIntArrayElements, kept, copy, JNI_ABORT);
                JNI(DeleteGlobalRef, kept);
                if (value % 64 == 0)
                    JNI(ThrowNew, JNI(FindClass, "java/lang/IllegalStateException"), "a round number");
                return value;
            }
            """;

    private static native void prepare();
    private native void scan(String[] words);
    private static native int[] sample(int[] numbers, int start);
    private static native int last(int[] numbers);

    private final String[] words = new String[2000];
    private final int[] numbers = new int[20_064];
    private long total;

    public JniData() throws Exception {
        buildAndLoad();
        prepare();
        for (int i = 0; i < words.length; i++) {
            words[i] = (i % 10 == 0 ? "größe " : "size ") + "of it ".repeat(2 + i % 20) + i;
        }
        java.util.Arrays.setAll(numbers, i -> i * 7);
    }

    private static void buildAndLoad() throws Exception {
        Path folder = Files.createTempDirectory("JniData");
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

    private int visit(int index, String tail) {
        return index + tail.length();
    }

    @Override
    public long getAsLong() {
        total = 0;
        for (int round = 0; round < 15; round++) {
            scan(words);
        }
        for (int start = 0; start < 20_000; start++) {
            try {
                total += last(sample(numbers, start));
            } catch (IllegalStateException e) {
                total--;
            }
        }
        return total;
    }
}
