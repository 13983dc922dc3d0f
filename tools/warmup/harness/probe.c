/* The native half of Recorder.java: the process's own counters, which Java gives only to the nearest 10 ms, and the
 * rows of iterations.tsv. Writing them here allocates nothing in the heap, gives the JIT no code of ours to compile,
 * and keeps every finished iteration if the VM dies. */
#include "tools/warmup/results/columns.h"

#include <fcntl.h>
#include <jni.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static int file = -1;
static long long origin_ns, row[COLUMN_COUNT];

static jboolean write_all(const char *text, size_t size)
{
    return write(file, text, size) == (ssize_t)size;
}

JNIEXPORT jboolean Java_kiln_warmup_Recorder_open(JNIEnv *env, jclass recorder, jstring path, jlong launch_ns)
{
    (void)recorder;
    const char *name = (*env)->GetStringUTFChars(env, path, NULL);
    file = open(name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    (*env)->ReleaseStringUTFChars(env, path, name);
    origin_ns = launch_ns;
    return write_all(ITERATIONS_HEADER, strlen(ITERATIONS_HEADER));
}

/* Called before an iteration and after it, which leaves the differences. */
JNIEXPORT void Java_kiln_warmup_Recorder_sample(JNIEnv *env, jclass recorder, jboolean before)
{
    (void)env, (void)recorder;
    struct rusage usage;
    struct timespec cpu;
    getrusage(RUSAGE_SELF, &usage);
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
    row[COLUMN_CPU] = cpu.tv_sec * 1000000000LL + cpu.tv_nsec - (before ? 0 : row[COLUMN_CPU]);
    row[COLUMN_MINOR_FAULTS] = usage.ru_minflt - (before ? 0 : row[COLUMN_MINOR_FAULTS]);
    row[COLUMN_MAJOR_FAULTS] = usage.ru_majflt - (before ? 0 : row[COLUMN_MAJOR_FAULTS]);
}

/* A negative figure is one that the VM does not give. */
JNIEXPORT jboolean Java_kiln_warmup_Recorder_write(JNIEnv *env, jclass recorder, jlong start_ns, jlong wall_ns,
                                                   jlong allocated_bytes, jlong gc_ms, jlong compile_ms, jlong checksum)
{
    (void)env, (void)recorder;
    row[COLUMN_START] = start_ns - origin_ns;
    row[COLUMN_WALL] = wall_ns;
    row[COLUMN_ALLOCATED] = allocated_bytes;
    row[COLUMN_GC] = gc_ms;
    row[COLUMN_COMPILE] = compile_ms;
    char line[(COLUMN_COUNT + 1) * sizeof "-9223372036854775808\t"], *end = line;
    for (Column c = 0; c < COLUMN_COUNT; c++)
        end += row[c] < 0 ? sprintf(end, "\t") : sprintf(end, "%lld\t", row[c]);
    end += sprintf(end, "%lld\n", (long long)checksum);
    return write_all(line, end - line);
}
