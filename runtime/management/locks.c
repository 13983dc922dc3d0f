/* Which thread waits for which, and the cycles among them. */
#include "runtime/management/management.h"
#include "runtime/threads/threads.h"
#include "vm/link/dispatch.h"
#include "vm/link/loader.h"
#include "vm/thread/blocking.h"
#include "vm/thread/lock_report.h"

#define OWNABLE_CLASS "java/util/concurrent/locks/AbstractOwnableSynchronizer"

static Class *_Atomic ownable_class;
static _Atomic uint32_t owner_offset, blocker_offset;

void locks_prepare(Thread *t)
{
    ownable_class = KNOWN_CLASS(t, OWNABLE_CLASS);
    owner_offset = KNOWN_OFFSET(t, OWNABLE_CLASS, "exclusiveOwnerThread");
    blocker_offset = KNOWN_OFFSET(t, THREAD_CLASS, "parkBlocker");
}

Object *synchronizer_owner(const Object *object)
{
    return object && class_is_subtype(object_class(object), ownable_class) ? object_get_ref(object, owner_offset)
                                                                           : NULL;
}

static bool is_parked(const Thread *peer)
{
    JavaThreadStatus status = thread_status(peer->carrier_thread);
    return status == JAVA_THREAD_PARKED || status == JAVA_THREAD_TIMED_PARKED;
}

Obstacle obstacle_of(const Thread *peer)
{
    if (peer->blocked_on)
        return (Obstacle){peer->blocked_on, monitor_owner(peer->blocked_on)};
    Object *blocker = is_parked(peer) ? object_get_ref(peer->carrier_thread, blocker_offset) : NULL;
    return (Obstacle){blocker, synchronizer_owner(blocker)};
}

Array *array_of_handles(Thread *t, Class *component, Handles handles)
{
    Class *array_class = class_array_of(t, component);
    Array *array = array_class ? array_new(t, array_class, (int32_t)handles.count) : NULL;
    for (int32_t i = 0; array && i < array->length; i++)
        array_set_ref(array, i, jni_object(handles.items[i]));
    return array;
}

typedef struct {
    Arena *arena;
    bool monitors_only;
    Handles deadlocked;
} Search;

/* A thread in Object.wait needs no lock until it has been notified. */
static const Thread *awaited_thread(const Thread *peer, bool monitors_only)
{
    if (!peer || !is_live_java_thread(peer))
        return NULL;
    bool needs_lock = thread_status(peer->carrier_thread) == JAVA_THREAD_BLOCKED || (!monitors_only && is_parked(peer));
    const Object *owner = needs_lock ? obstacle_of(peer).owner : NULL;
    return owner ? java_thread_peer(owner) : NULL;
}

/* Floyd's tortoise and hare. They meet at their start exactly if it lies in a cycle. */
bool is_in_cycle(const Thread *start, bool monitors_only)
{
    const Thread *tortoise = start, *hare = start;
    do {
        tortoise = awaited_thread(tortoise, monitors_only);
        hare = awaited_thread(awaited_thread(hare, monitors_only), monitors_only);
    } while (hare && hare != tortoise);
    return hare == start;
}

static void find_cycles(Thread *t, void *argument)
{
    Search *search = argument;
    for (const Thread *peer = thread_list(); peer; peer = peer->next)
        if (is_in_cycle(peer, search->monitors_only))
            VEC_PUSH(search->arena, search->deadlocked, jni_local(t, peer->carrier_thread));
}

jobjectArray management_find_deadlocks(JNIEnv *env, jboolean monitors_only)
{
    ENTER_VM(env);
    SCOPED_ARENA(arena);
    Search search = {.arena = &arena, .monitors_only = monitors_only};
    locks_prepare(t);
    safepoint_stop_world(t, find_cycles, &search);
    return search.deadlocked.count ? jni_local(t, array_of_handles(t, known.Thread, search.deadlocked)) : NULL;
}

jobjectArray management_find_monitor_deadlocks(JNIEnv *env)
{
    return management_find_deadlocks(env, true);
}
