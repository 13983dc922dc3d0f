/* The natives of Continuation and VirtualThread, and Object.wait, which may yield too. A started Continuation names its
 * record in its `tail`, a StackChunk that holds no frames. */
#include "vm/interp/self.h"

#include "runtime/threads/threads.h"
#include "vm/continuation/virtual_thread.h"
#include "vm/exception/exception.h"
#include "vm/interp/call.h"
#include "vm/interp/vm_native.h"
#include "vm/link/loader.h"
#include "vm/thread/monitor.h"

#define CONTINUATION_CLASS "jdk/internal/vm/Continuation"
#define CHUNK_CLASS "jdk/internal/vm/StackChunk"

static uint32_t tail_offset, scope_offset, number_offset, is_occupied_offset;

Continuation *continuation_of(const Object *object)
{
    const Object *tail = object_get_ref(object, tail_offset);
    return tail ? continuation_at(OBJECT_FIELD(uint32_t, tail, number_offset)) : NULL;
}

Continuation *continuation_in_scope(const Thread *t, const Object *scope)
{
    Continuation *c = t->continuation;
    while (c && object_get_ref(c->object, scope_offset) != scope)
        c = c->parent;
    return c;
}

static void fail_for_stack(Thread *t, bool is_virtual_thread)
{
    /* The scheduler would swallow the error, and whoever waits for the thread would wait for good. */
    if (is_virtual_thread)
        exit_with_error("no address space is left for a virtual thread's stack; raise `ulimit -v` or lower -Xss");
    throw_out_of_memory(t, "unable to reserve address space for the stack of a continuation");
}

static void resume(Thread *t, Object *object, bool is_virtual_thread)
{
    Continuation *c = continuation_of(object);
    if (!continuation_thaw(c))
        fail_for_stack(t, is_virtual_thread);
    else if (continuation_resume(t, c))
        object_set_ref(object, tail_offset, NULL);
}

static void start(Thread *t, Object *object, bool is_virtual_thread)
{
    Method *enter = KNOWN_METHOD(t, CONTINUATION_CLASS, "enter", "(L" CONTINUATION_CLASS ";Z)V");
    Object *tail = object_new(t, KNOWN_CLASS(t, CHUNK_CLASS));
    if (!tail)
        return;
    Continuation *c = continuation_new(object, is_virtual_thread ? t->current_thread : NULL);
    if (!c) {
        fail_for_stack(t, is_virtual_thread);
        return;
    }
    OBJECT_FIELD(uint32_t, tail, number_offset) = c->number;
    atomic_thread_fence(memory_order_release);
    object_set_ref(object, tail_offset, tail);
    if (continuation_start(t, c, enter, ARGS(REF_VALUE(object), INT_VALUE(false))))
        object_set_ref(object, tail_offset, NULL);
}

/* The library's assertions expect the chunk to be empty exactly while the continuation runs. */
static void set_occupied(const Object *object, bool is_occupied)
{
    Object *tail = object_get_ref(object, tail_offset);
    if (tail)
        OBJECT_FIELD(int32_t, tail, is_occupied_offset) = is_occupied;
}

/* enterSpecial(Continuation c, boolean isContinue, boolean isVirtualThread) */
static Value enter_special(Thread *t, Value *args)
{
    Object *object = args[0].ref;
    set_occupied(object, false);
    bool is_virtual_thread = args[2].i;
    (args[1].i ? resume : start)(t, object, is_virtual_thread);
    set_occupied(object, true);
    if (is_virtual_thread)
        virtual_threads_schedule_unblocked(t);
    return NO_VALUE;
}

static Value do_yield(Thread *t, UNUSED Value *args)
{
    PinReason reason = continuation_pin_reason(t, t->continuation);
    if (reason == NOT_PINNED)
        continuation_yield(t);
    return INT_VALUE(reason);
}

static Value is_pinned(Thread *t, Value *args)
{
    const Continuation *c = continuation_in_scope(t, args[0].ref);
    return INT_VALUE(c ? continuation_pin_reason(t, c) : NOT_PINNED);
}

static Value pin(Thread *t, UNUSED Value *args)
{
    if (t->continuation && t->continuation->pin_count == UINT32_MAX)
        throw_new(t, JAVA_LANG("IllegalStateException"), "Pin overflow");
    else if (t->continuation)
        t->continuation->pin_count++;
    return NO_VALUE;
}

static Value unpin(Thread *t, UNUSED Value *args)
{
    if (t->continuation && t->continuation->pin_count == 0)
        throw_new(t, JAVA_LANG("IllegalStateException"), "Not pinned");
    else if (t->continuation)
        t->continuation->pin_count--;
    return NO_VALUE;
}

static Value set_current_thread(Thread *t, Value *args)
{
    t->current_thread = args[1].ref;
    return NO_VALUE;
}

/* Object.wait has checked the timeout. */
static Value wait_for_notify(Thread *t, Value *args)
{
    monitor_wait(t, args[0].ref, args[1].j);
    return NO_VALUE;
}

static Value ignore(UNUSED Thread *t, UNUSED Value *args)
{
    return NO_VALUE;
}

static Value prepare_continuations(Thread *t, UNUSED Value *args)
{
    tail_offset = known_field(t, CONTINUATION_CLASS, "tail")->offset;
    scope_offset = known_field(t, CONTINUATION_CLASS, "scope")->offset;
    number_offset = known_field(t, CHUNK_CLASS, "size")->offset;
    is_occupied_offset = known_field(t, CHUNK_CLASS, "sp")->offset;
    known_method(t, CONTINUATION_CLASS, "doYield", "()I")->flags |= METHOD_HIDDEN;
    known_method(t, CONTINUATION_CLASS, "enterSpecial", "(L" CONTINUATION_CLASS ";ZZ)V")->flags |= METHOD_HIDDEN;
    return NO_VALUE;
}

static Value prepare_virtual_threads(Thread *t, UNUSED Value *args)
{
    virtual_threads_init(t);
    return NO_VALUE;
}

static Value take_unblocked(Thread *t, UNUSED Value *args)
{
    return REF_VALUE(virtual_threads_take_unblocked(t));
}

void continuation_natives_register(void)
{
    static const VmNativeEntry natives[] = {
        {CONTINUATION_CLASS, "registerNatives", NULL, prepare_continuations},
        {CONTINUATION_CLASS, "enterSpecial", NULL, enter_special},
        {CONTINUATION_CLASS, "doYield", NULL, do_yield},
        {CONTINUATION_CLASS, "isPinned0", NULL, is_pinned},
        {CONTINUATION_CLASS, "pin", NULL, pin},
        {CONTINUATION_CLASS, "unpin", NULL, unpin},
        {THREAD_CLASS, "setCurrentThread", NULL, set_current_thread},
        {"java/lang/Object", "wait0", NULL, wait_for_notify},
        {VIRTUAL_THREAD_CLASS, "registerNatives", NULL, prepare_virtual_threads},
        {VIRTUAL_THREAD_CLASS, "takeVirtualThreadListToUnblock", NULL, take_unblocked},
        {VIRTUAL_THREAD_CLASS, "notifyJvmtiStart", NULL, ignore},
        {VIRTUAL_THREAD_CLASS, "notifyJvmtiEnd", NULL, ignore},
        {VIRTUAL_THREAD_CLASS, "notifyJvmtiMount", NULL, ignore},
        {VIRTUAL_THREAD_CLASS, "notifyJvmtiUnmount", NULL, ignore},
        {VIRTUAL_THREAD_CLASS, "notifyJvmtiDisableSuspend", NULL, ignore},
        {VIRTUAL_THREAD_CLASS, "postPinnedEvent", NULL, ignore},
    };
    vm_native_register(natives, COUNT_OF(natives));
}

JVM_ENTRY jboolean JVM_IsContinuationsSupported(void)
{
    return JNI_TRUE;
}

/* The rest are the twins of VmNatives, and exist because libjava links against them. */
JVM_ENTRY void JVM_RegisterContinuationMethods(JNIEnv *env)
{
    ENTER_VM(env);
    prepare_continuations(t, NULL);
}

JVM_ENTRY jobject JVM_TakeVirtualThreadListToUnblock(JNIEnv *env)
{
    ENTER_VM(env);
    return jni_local(t, virtual_threads_take_unblocked(t));
}

JVM_ENTRY void JVM_SetCurrentThread(JNIEnv *env, UNUSED jobject carrier, jobject thread)
{
    ENTER_VM(env);
    t->current_thread = jni_object(thread);
}

/* Notifications for JVMTI and JFR, neither of which kiln has. */
JVM_ENTRY void JVM_VirtualThreadStart(void) {}
JVM_ENTRY void JVM_VirtualThreadEnd(void) {}
JVM_ENTRY void JVM_VirtualThreadMount(void) {}
JVM_ENTRY void JVM_VirtualThreadUnmount(void) {}
JVM_ENTRY void JVM_VirtualThreadDisableSuspend(void) {}
JVM_ENTRY void JVM_VirtualThreadPinnedEvent(void) {}
