#include "runtime/verify_support/verify_support.h"

#include <dlfcn.h>

#include "runtime/boot/options.h"
#include "runtime/jni/jni_bridge.h"
#include "vm/exception/exception.h"
#include "vm/verify/verify.h"

/* What VerifyClassForMajorVersion returns. */
enum { REJECTED, ACCEPTED, OUT_OF_MEMORY, MALFORMED };

typedef jboolean Verifier(JNIEnv *env, jclass class, char *message, jint message_bytes, jint major_version);

typedef struct {
    Verifier *verifier;
    JNIEnv *env;
    Class *class;
    jboolean outcome;
    char message[1024];
} Verification;

static Verifier *find_verifier(void)
{
    static Verifier *_Atomic verifier;
    if (!verifier) {
        SCOPED_ARENA(arena);
        void *library = dlopen(arena_printf(&arena, "%s/lib/libverify.so", options_java_home()), RTLD_LAZY);
        if (library)
            verifier = (Verifier *)dlsym(library, "VerifyClassForMajorVersion");
    }
    return verifier;
}

static void run_verifier(void *argument)
{
    enum { LOCAL_HANDLES = 16 };
    Verification *job = argument;
    JNIEnv *env = job->env;
    if ((*env)->PushLocalFrame(env, LOCAL_HANDLES) != JNI_OK)
        return;
    jclass handle;
    {
        ENTER_VM(env);
        handle = jni_local(t, job->class->mirror);
    }
    job->outcome = job->verifier(env, handle, job->message, sizeof job->message, job->class->major_version);
    (*env)->PopLocalFrame(env, NULL);
}

static bool verify_with_library(Thread *t, Class *c)
{
    Verification job = {.verifier = find_verifier(), .env = jni_env(t), .class = c};
    if (!job.verifier) {
        throw_new(t, JAVA_LANG("VerifyError"), "Could not link verifier: %s", dlerror());
        return false;
    }
    safepoint_run_safe(t, run_verifier, &job);
    if (exception_pending(t))
        return false;
    if (job.outcome != ACCEPTED)
        throw_new(t,
                  job.outcome == OUT_OF_MEMORY ? JAVA_LANG("OutOfMemoryError")
                  : job.outcome == MALFORMED   ? JAVA_LANG("ClassFormatError")
                                               : JAVA_LANG("VerifyError"),
                  "%s", job.message);
    return job.outcome == ACCEPTED;
}

void verify_support_init(void)
{
    verify_by_inference = verify_with_library;
}
