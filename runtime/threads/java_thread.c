/* The life of a java.lang.Thread: starting, attaching and ending. */
#include "runtime/services.h"
#include "runtime/threads/threads.h"

#include <stdio.h>
#include <sys/param.h>

#include "vm/exception/exception.h"
#include "vm/flags/flags.h"
#include "vm/interp/call.h"
#include "vm/link/java_string.h"
#include "vm/link/loader.h"
#include "vm/thread/blocking.h"
#include "vm/thread/monitor.h"

#define GROUP_CLASS "java/lang/ThreadGroup"
#define HOLDER_CLASS "java/lang/Thread$FieldHolder"

static Object *system_group, *main_group;

static VmMutex census_lock = VM_MUTEX_INITIALIZER;
static ThreadCensus census;
static uint32_t non_daemon_count; /* unlike the census, it counts a thread until that has woken its joiners */

Object *java_thread_system_group(void)
{
    return system_group;
}

ThreadCensus java_thread_census(Thread *t)
{
    vm_mutex_lock(t, &census_lock);
    ThreadCensus copy = census;
    vm_mutex_unlock(&census_lock);
    return copy;
}

void java_thread_reset_peak(Thread *t)
{
    vm_mutex_lock(t, &census_lock);
    census.peak = census.live;
    vm_mutex_unlock(&census_lock);
}

static void count_live(Thread *t, bool is_daemon, int32_t change)
{
    vm_mutex_lock(t, &census_lock);
    census.started += change > 0;
    census.live += change;
    census.daemons += is_daemon ? change : 0;
    census.peak = MAX(census.peak, census.live);
    vm_mutex_unlock(&census_lock);
}

static void count_non_daemons(Thread *t, int32_t change)
{
    vm_mutex_lock(t, &census_lock);
    non_daemon_count += (uint32_t)change;
    vm_mutex_notify_all(&census_lock);
    vm_mutex_unlock(&census_lock);
}

void java_thread_wait_for_others(Thread *t)
{
    vm_mutex_lock(t, &census_lock);
    while (non_daemon_count > t->keeps_vm_alive)
        vm_mutex_wait(t, &census_lock);
    vm_mutex_unlock(&census_lock);
}

static void set_peer(Object *thread, Thread *peer)
{
    atomic_store(&OBJECT_FIELD(Thread * _Atomic, thread, offsets.Thread_eetop), peer);
}

static Object *holder_of(const Object *thread)
{
    return object_get_ref(thread, offsets.Thread_holder);
}

static const char *name_of(Thread *t, Arena *arena, const Object *thread)
{
    return string_text(arena, object_get_ref(thread, KNOWN_OFFSET(t, THREAD_CLASS, "name")));
}

static void bind(Thread *peer, Object *thread)
{
    peer->current_thread = peer->carrier_thread = thread;
    set_peer(thread, peer);
}

static void mark_started(Thread *t, Thread *peer, Object *thread)
{
    uint32_t daemon_offset = KNOWN_OFFSET(t, HOLDER_CLASS, "daemon");
    peer->keeps_vm_alive = !OBJECT_FIELD(bool, holder_of(thread), daemon_offset);
    count_live(t, !peer->keeps_vm_alive, 1);
    if (peer->keeps_vm_alive)
        count_non_daemons(t, 1);
    thread_set_status(thread, JAVA_THREAD_RUNNABLE);
}

static void construct_attached(Thread *t, Object *thread, const char *name, Object *group)
{
    /* The second constructor takes a null task, and makes up a name. */
    Method *constructor =
        name ? KNOWN_METHOD(t, THREAD_CLASS, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V")
             : KNOWN_METHOD(t, THREAD_CLASS, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V");
    Object *string = name ? string_new(t, name) : NULL;
    if (!exception_pending(t))
        java_call(t, constructor, ARGS(REF_VALUE(thread), REF_VALUE(group), REF_VALUE(string)));
}

bool java_thread_attach(Thread *t, const char *name, Object *group, bool is_daemon)
{
    Object *thread = class_initialize(t, known.Thread) ? object_new(t, known.Thread) : NULL;
    if (!thread)
        return false;
    bind(t, thread); /* the constructor knows an attaching thread by its being the current one */
    construct_attached(t, thread, name, group ? group : main_group);
    if (exception_pending(t)) {
        set_peer(thread, NULL);
        t->current_thread = t->carrier_thread = NULL;
        return false;
    }
    uint32_t daemon_offset = KNOWN_OFFSET(t, HOLDER_CLASS, "daemon");
    OBJECT_FIELD(bool, holder_of(thread), daemon_offset) = is_daemon;
    mark_started(t, t, thread);
    return true;
}

bool java_thread_create_main(Thread *t)
{
    heap_add_root(&system_group);
    heap_add_root(&main_group);
    system_group = java_construct(t, known_method(t, GROUP_CLASS, "<init>", "()V"), ARGS(NO_VALUE));
    Object *name = system_group ? string_new(t, "main") : NULL;
    if (!name)
        return false;
    Method *constructor = known_method(t, GROUP_CLASS, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V");
    main_group = java_construct(t, constructor, ARGS(REF_VALUE(system_group), REF_VALUE(name)));
    return main_group && java_thread_attach(t, "main", main_group, false);
}

static void report_uncaught(Thread *t, Object *exception)
{
    Method *dispatch = KNOWN_METHOD(t, THREAD_CLASS, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V");
    java_call(t, dispatch, ARGS(REF_VALUE(t->carrier_thread), REF_VALUE(exception)));
    Object *failure = exception_take(t);
    if (failure) {
        SCOPED_ARENA(arena);
        fprintf(stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
                class_external_name(&arena, object_class(failure)), name_of(t, &arena, t->carrier_thread));
    }
}

void java_thread_finish(Thread *t)
{
    Object *uncaught = exception_take(t);
    if (!t->carrier_thread)
        return;
    if (uncaught)
        report_uncaught(t, uncaught);
    Method *exit = KNOWN_METHOD(t, THREAD_CLASS, "exit", "()V");
    java_call(t, exit, ARGS(REF_VALUE(t->carrier_thread)));
    exception_take(t);

    /* What JNI's MonitorEnter left locked. */
    while (t->stack.locks_top != t->stack.locks_base)
        monitor_exit(t, lock_entry_object(t->stack.locks_top[-1]));

    count_live(t, !t->keeps_vm_alive, -1);
    Object *thread = t->carrier_thread;
    monitor_enter(t, thread);
    thread_set_status(thread, JAVA_THREAD_TERMINATED);
    set_peer(thread, NULL);
    monitor_notify(t, thread, true);
    monitor_exit(t, thread);
    t->current_thread = t->carrier_thread = t->scoped_value_cache = NULL;

    if (t->keeps_vm_alive)
        count_non_daemons(t, -1);
    t->keeps_vm_alive = false;
}

static void run_java_thread(Thread *t, UNUSED void *argument)
{
    jni_thread_init(t);
    Method *run = KNOWN_METHOD(t, THREAD_CLASS, "run", "()V");
    java_call_virtual(t, run, ARGS(REF_VALUE(t->carrier_thread)));
    java_thread_finish(t);
    jni_thread_free(t);
}

static bool start(Thread *t, Object *thread)
{
    uint32_t stack_size_offset = KNOWN_OFFSET(t, HOLDER_CLASS, "stackSize");
    int64_t stack_bytes = OBJECT_FIELD(int64_t, holder_of(thread), stack_size_offset);
    Thread *peer = thread_create(t, stack_bytes > 0 ? (size_t)stack_bytes : 0);
    if (!peer)
        return false;
    bind(peer, thread);
    mark_started(t, peer, thread);
    bool was_counted = peer->keeps_vm_alive;
    SCOPED_ARENA(arena);
    if (thread_launch(t, peer, name_of(t, &arena, thread), run_java_thread))
        return true;
    set_peer(thread, NULL);
    thread_set_status(thread, JAVA_THREAD_NEW);
    count_live(t, !was_counted, -1);
    if (was_counted)
        count_non_daemons(t, -1);
    return false;
}

JVM_ENTRY void JVM_StartThread(JNIEnv *env, jobject thread)
{
    ENTER_VM(env);
    if (flags.MakeSnapshot) /* the library's own daemons are started again in each restored VM */
        return;
    if (!start(t, jni_object(thread)))
        throw_out_of_memory(
            t, "unable to create native thread: possibly out of memory or process/resource limits reached");
}
