#include "tests/parsers/booted_vm.h"

#include <signal.h>
#include <string.h>

#include "jit/policy/compiler.h"
#include "jit/policy/tiers.h"
#include "jit/replay/readiness.h"
#include "jit/replay/stitched_record.h"
#include "tests/parsers/target.h"

JNIEnv *vm_boot(const char *option)
{
    const char *words[] = {option, "-Xshare:off",   "-XX:-UseDiskCache",       "-Xmx128m",
                           "-Xrs", "-XX:+VerifyIR", "-XX:ParallelGCThreads=1", "-Djava.class.path=classes"};
    JavaVMOption vm_options[COUNT_OF(words)];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        vm_options[i] = (JavaVMOption){.optionString = (char *)words[i]};

    /* A crash is for the sanitizer and libFuzzer to report, as only they keep the input. */
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    struct sigaction handlers[COUNT_OF(crashes)];
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], NULL, &handlers[i]);
    JavaVM *vm;
    JNIEnv *env;
    JavaVMInitArgs arguments = {JNI_VERSION_1_8, COUNT_OF(words), vm_options, false};
    CHECK(JNI_CreateJavaVM(&vm, (void **)&env, &arguments) == JNI_OK);
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &handlers[i], NULL);
    return env;
}

JNIEnv *vm_boot_with_workload(Class **workload)
{
    static const char no_compiles[] = "kiln compilations 2\nend\n";
    SCOPED_ARENA(arena);
    JNIEnv *env =
        vm_boot(arena_printf(&arena, "-XX:ReplayCompilation=%s", input_as_file(no_compiles, strlen(no_compiles))));
    jclass c = (*env)->FindClass(env, "Workload");
    CHECK(c);
    (*env)->CallStaticVoidMethod(env, c, (*env)->GetStaticMethodID(env, c, "main", "([Ljava/lang/String;)V"), NULL);
    CHECK(!(*env)->ExceptionCheck(env));

    ENTER_VM(env);
    *workload = mirror_class(jni_object(c));
    t->is_quiet = true;
    names_start(t);
    vm_mutex_lock(t, &jit_lock);
    CHECK(compiler_start());
    vm_mutex_unlock(&jit_lock);
    return env;
}

static bool stitch(Thread *t, Method *method, const Record *record)
{
    vm_mutex_lock(t, &jit_lock);
    stitched_record_follow(record, method);
    vm_mutex_unlock(&jit_lock);
    return true;
}

static bool build_and_lower(Thread *t, Method *method, const Record *record)
{
    Job job;
    vm_mutex_lock(t, &jit_lock);
    tiers_adopt(method);
    job_open_recorded(&job, method, record);
    vm_mutex_unlock(&jit_lock);
    bool is_prepared = job_prepare(t, &job, FIT_NEVER);
    vm_mutex_lock(t, &jit_lock);
    job.is_blameless = true;
    job_close(&job);
    vm_mutex_unlock(&jit_lock);
    return is_prepared;
}

bool vm_follow_record(Thread *t, const Record *record)
{
    Method *method = method_named(record->method, NULL);
    Readiness readiness = {0};
    if (!method || !readiness_has_classes(&readiness, record, method->owner->loader) ||
        readiness_link(t, &readiness, record, method) != FIT_EXACT)
        return false;
    return (record->tier == 2 ? stitch : build_and_lower)(t, method, record);
}
