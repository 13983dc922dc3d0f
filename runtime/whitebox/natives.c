/* The native methods of kiln.WhiteBox. Its Java side has checked that no argument is null. */
#include <string.h>

#include "jit/policy/tiers.h"
#include "runtime/jni/jni_bridge.h"
#include "runtime/services.h"
#include "runtime/whitebox/control.h"
#include "runtime/whitebox/whitebox.h"
#include "vm/code/register_code.h"
#include "vm/exception/exception.h"
#include "vm/flags/flags.h"
#include "vm/link/java_string.h"
#include "vm/link/loader.h"

/* Declares `t` and `method`, or returns with an exception pending. */
#define ENTER_FOR(executable, ...)                                 \
    ENTER_VM(env);                                                 \
    Method *method = reflect_method_of(t, jni_object(executable)); \
    if (!method)                                                   \
    return __VA_ARGS__

static _Atomic int64_t event_counts[EVENT_TYPE_COUNT];

static void count_event(const Event *event)
{
    event_counts[event->type]++;
}

void whitebox_init(void)
{
    for (EventType type = 0; flags.WhiteBoxAPI && type < EVENT_TYPE_COUNT; type++)
        events_subscribe(type, count_event);
}

static jobject array_of(Thread *t, Kind kind, const void *elements, uint32_t count)
{
    Array *array = array_new(t, class_primitive_array(kind), (int32_t)count);
    if (array && count)
        memcpy(array_element_address(array, 0), elements, (size_t)count * kind_info[kind].size_bytes);
    return jni_local(t, array);
}

static jboolean enabled0(UNUSED JNIEnv *env, UNUSED jclass c)
{
    return true;
}

static void startProfiling0(JNIEnv *env, UNUSED jclass c, jobject executable)
{
    ENTER_FOR(executable);
    control_start_profiling(t, method);
}

static void compile0(JNIEnv *env, UNUSED jclass c, jobject executable, jint bci, jint tier)
{
    ENTER_FOR(executable);
    control_compile(t, method, bci, tier);
}

static jobject loops0(JNIEnv *env, UNUSED jclass c, jobject executable)
{
    ENTER_FOR(executable, NULL);
    if (!control_prepare(t, method))
        return NULL;
    SCOPED_ARENA(arena);
    VEC(int32_t) bcis = {0};
    for (uint32_t i = 0; i < method->code->insn_count; i++)
        if (method->code->info[i].op == RC_LOOP)
            VEC_PUSH(&arena, bcis, method->code->info[i].bci);
    return array_of(t, KIND_INT, bcis.items, bcis.count);
}

static jint tier0(JNIEnv *env, UNUSED jclass c, jobject executable, jint bci)
{
    ENTER_FOR(executable, 0);
    return control_tier(t, method, bci);
}

static void deoptimize0(JNIEnv *env, UNUSED jclass c, jobject executable)
{
    ENTER_FOR(executable);
    control_deoptimize(t, method);
}

static jobject counters0(JNIEnv *env, UNUSED jclass c, jobject executable)
{
    ENTER_FOR(executable, NULL);
    vm_mutex_lock(t, &jit_lock);
    Activity activity = tiers_activity(method);
    uint64_t counts[] = {activity.calls, activity.iterations, activity.failed_guards,
                         method->tiers ? method->tiers->recompile_count : 0};
    vm_mutex_unlock(&jit_lock);
    return array_of(t, KIND_LONG, counts, COUNT_OF(counts));
}

#define AS_EVENT_NAME(name, ...) [EVENT_##name] = #name,
#define AS_LISTED_EVENT(name, ...) " " #name

static jlong eventCount0(JNIEnv *env, UNUSED jclass c, jstring event)
{
    static const char *const names[] = {FOR_EACH_EVENT(AS_EVENT_NAME, )};
    ENTER_VM(env);
    SCOPED_ARENA(arena);
    const char *name = string_text(&arena, jni_object(event));
    for (EventType type = 0; type < EVENT_TYPE_COUNT; type++)
        if (strcmp(names[type], name) == 0)
            return event_counts[type];
    throw_new(t, JAVA_LANG("IllegalArgumentException"), "there is no event '%s', only%s", name,
              FOR_EACH_EVENT(AS_LISTED_EVENT, ));
    return 0;
}

static void mark0(JNIEnv *env, UNUSED jclass c, jstring label, jlong iteration)
{
    ENTER_VM(env);
    SCOPED_ARENA(arena);
    EMIT(mark, .label = string_text(&arena, jni_object(label)), .iteration = iteration);
}

static jobject finalIr0(JNIEnv *env, UNUSED jclass c, jobject executable, jint bci)
{
    ENTER_FOR(executable, NULL);
    return jni_local(t, control_final_ir(t, method, bci));
}

#define AS_LISTED_OP(name, text, ...) text " "

static jobject operations0(JNIEnv *env, UNUSED jclass c)
{
    ENTER_VM(env);
    return jni_local(t, string_new(t, FOR_EACH_OP(AS_LISTED_OP)));
}

#define METHOD "Ljava/lang/reflect/Executable;"
#define STRING "Ljava/lang/String;"

void *whitebox_native(const Method *method)
{
    static const JNINativeMethod natives[] = {
        {"enabled0", "()Z", enabled0},
        {"startProfiling0", "(" METHOD ")V", startProfiling0},
        {"compile0", "(" METHOD "II)V", compile0},
        {"loops0", "(" METHOD ")[I", loops0},
        {"tier0", "(" METHOD "I)I", tier0},
        {"deoptimize0", "(" METHOD ")V", deoptimize0},
        {"counters0", "(" METHOD ")[J", counters0},
        {"eventCount0", "(" STRING ")J", eventCount0},
        {"mark0", "(" STRING "J)V", mark0},
        {"finalIr0", "(" METHOD "I)" STRING, finalIr0},
        {"operations0", "()" STRING, operations0},
    };
    if (!flags.WhiteBoxAPI || !symbol_is(method->owner->name, "kiln/WhiteBox"))
        return NULL;
    for (const JNINativeMethod *native = natives; native < natives + COUNT_OF(natives); native++)
        if (symbol_is(method->name, native->name) && symbol_is(method->descriptor, native->signature))
            return native->fnPtr;
    return NULL;
}
