/* The thread dump of SIGQUIT and jstack, in HotSpot's form. It runs no Java code, so it works in a stuck program. */
#include "runtime/threads/threads.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

#include "runtime/management/management.h"
#include "vm/events/text.h"
#include "vm/link/java_string.h"
#include "vm/link/loader.h"
#include "vm/thread/blocking.h"
#include "vm/thread/lock_report.h"

#define HOLDER_CLASS THREAD_CLASS "$FieldHolder"

typedef struct {
    Arena *arena;
    FILE *out;
    bool with_synchronizers;
    uint32_t name_offset, id_offset, blocker_offset, priority_offset;
    VEC(const Object *) synchronizers; /* those that are owned */
} Dump;

typedef struct {
    const char *activity, *state;
    const char *verb; /* for the object that it waits for */
} StatusWords;

static StatusWords words_for(JavaThreadStatus status)
{
    const char *idle = "waiting on condition", *parking = "parking to wait for ";
    switch (status) {
    case JAVA_THREAD_SLEEPING: return (StatusWords){idle, "TIMED_WAITING (sleeping)", NULL};
    case JAVA_THREAD_WAITING: return (StatusWords){"in Object.wait()", "WAITING (on object monitor)", "waiting on"};
    case JAVA_THREAD_TIMED_WAITING:
        return (StatusWords){"in Object.wait()", "TIMED_WAITING (on object monitor)", "waiting on"};
    case JAVA_THREAD_PARKED: return (StatusWords){idle, "WAITING (parking)", parking};
    case JAVA_THREAD_TIMED_PARKED: return (StatusWords){idle, "TIMED_WAITING (parking)", parking};
    case JAVA_THREAD_BLOCKED:
        return (StatusWords){"waiting for monitor entry", "BLOCKED (on object monitor)", "waiting to lock"};
    default: return (StatusWords){"runnable", "RUNNABLE", NULL};
    }
}

static const char *name_of(const Dump *dump, const Object *thread)
{
    return escaped(dump->arena, string_text(dump->arena, object_get_ref(thread, dump->name_offset)), SYNTAX_LINE);
}

static const char *class_name_of(const Dump *dump, const Object *object)
{
    const char *name = class_external_name(dump->arena, object_class(object));
    const Class *reflected = object_class(object) == known.Class ? mirror_class(object) : NULL;
    if (reflected)
        name = arena_printf(dump->arena, "%s for %s", name, class_external_name(dump->arena, reflected));
    return escaped(dump->arena, name, SYNTAX_LINE);
}

static void print_lock(const Dump *dump, const char *verb, const Object *object)
{
    fprintf(dump->out, "\t- %s%s<0x%016" PRIxPTR "> (a %s)\n", verb, *verb ? " " : "", (uintptr_t)object,
            class_name_of(dump, object));
}

/* `awaited` may be NULL. */
static void print_stack(const Dump *dump, const JavaStack *stack, const char *verb, const Object *awaited)
{
    uint32_t depth, held_count;
    const BacktraceFrame *frames = backtrace_of_stack(dump->arena, stack, &depth);
    const HeldMonitor *held = monitors_held(dump->arena, stack, &held_count);
    for (int32_t i = 0; i < (int32_t)depth; i++) {
        fprintf(dump->out, "\tat %s\n",
                escaped(dump->arena, backtrace_frame_text(dump->arena, frames[i], true), SYNTAX_LINE));
        if (i == 0 && verb && awaited)
            print_lock(dump, verb, awaited);
        for (const HeldMonitor *monitor = held; monitor < held + held_count; monitor++)
            if (monitor->depth == i || (monitor->depth < 0 && i == 0))
                print_lock(dump, "locked", monitor->object);
    }
}

static void print_running_stack(const Dump *dump, const Thread *peer)
{
    print_stack(dump, &peer->stack, words_for(thread_status(peer->carrier_thread)).verb,
                peer->blocked_on ? peer->blocked_on : object_get_ref(peer->current_thread, dump->blocker_offset));
}

static void note_synchronizer(Object *object, void *context)
{
    Dump *dump = context;
    if (synchronizer_owner(object))
        VEC_PUSH(dump->arena, dump->synchronizers, object);
}

static void print_synchronizers(const Dump *dump, const Thread *peer)
{
    fputs("   Locked ownable synchronizers:\n", dump->out);
    uint32_t count = 0;
    VEC_EACH(synchronizer, dump->synchronizers) {
        const Object *owner = synchronizer_owner(*synchronizer);
        if (owner == peer->carrier_thread || owner == peer->current_thread) {
            print_lock(dump, "", *synchronizer);
            count++;
        }
    }
    fputs(count ? "\n" : "\t- None\n\n", dump->out);
}

static void print_thread(const Dump *dump, const Thread *peer)
{
    const Object *thread = peer->carrier_thread;
    StatusWords words = words_for(thread_status(thread));
    struct timespec cpu = {0};
    if (peer->cpu_clock)
        clock_gettime(peer->cpu_clock, &cpu);
    fprintf(dump->out, "\"%s\" #%" PRId64 " [%d] %sprio=%d os_prio=%d cpu=%.2fms tid=0x%016" PRIxPTR " nid=%d %s\n",
            name_of(dump, thread), OBJECT_FIELD(int64_t, thread, dump->id_offset), peer->kernel_id,
            peer->keeps_vm_alive ? "" : "daemon ",
            OBJECT_FIELD(int32_t, object_get_ref(thread, offsets.Thread_holder), dump->priority_offset),
            getpriority(PRIO_PROCESS, (id_t)peer->kernel_id), (double)cpu.tv_sec * 1e3 + (double)cpu.tv_nsec / 1e6,
            (uintptr_t)peer, peer->kernel_id, words.activity);
    const Continuation *carried = thread_virtual_continuation(peer);
    if (carried) {
        int64_t id = OBJECT_FIELD(int64_t, carried->virtual_thread, dump->id_offset);
        fprintf(dump->out, "   Carrying virtual thread #%" PRId64 "\n", id);
        print_stack(dump, thread_own_stack(peer), NULL, NULL);
        fprintf(dump->out, "   Mounted virtual thread #%" PRId64 "\n", id);
    } else {
        fprintf(dump->out, "   java.lang.Thread.State: %s\n", words.state);
    }
    print_running_stack(dump, peer);
    fputc('\n', dump->out);
    if (dump->with_synchronizers)
        print_synchronizers(dump, peer);
}

static const Thread *next_in_cycle(const Thread *peer)
{
    return java_thread_peer(obstacle_of(peer).owner);
}

/* So that each cycle is printed once. */
static bool is_oldest_of_cycle(const Thread *start)
{
    if (!is_in_cycle(start, false))
        return false;
    const Thread *peer = next_in_cycle(start);
    while (peer->id > start->id)
        peer = next_in_cycle(peer);
    return peer == start;
}

static void print_cycle(const Dump *dump, const Thread *start)
{
    fputs("Found one Java-level deadlock:\n=============================\n", dump->out);
    const Thread *peer = start;
    do {
        Obstacle obstacle = obstacle_of(peer);
        fprintf(dump->out,
                peer->blocked_on ? "\"%s\":\n  waiting to lock monitor (object 0x%016" PRIxPTR ", a %s),\n"
                                 : "\"%s\":\n  waiting for ownable synchronizer 0x%016" PRIxPTR ", (a %s),\n",
                name_of(dump, peer->carrier_thread), (uintptr_t)obstacle.lock, class_name_of(dump, obstacle.lock));
        fprintf(dump->out, "  which is held by \"%s\"\n\n", name_of(dump, obstacle.owner));
    } while ((peer = next_in_cycle(peer)) != start);
    fputs("Java stack information for the threads listed above:\n===================================================\n",
          dump->out);
    do {
        fprintf(dump->out, "\"%s\":\n", name_of(dump, peer->carrier_thread));
        print_running_stack(dump, peer);
    } while ((peer = next_in_cycle(peer)) != start);
    fputc('\n', dump->out);
}

static void print_dump(UNUSED Thread *t, void *argument)
{
    Dump *dump = argument;
    if (dump->with_synchronizers)
        heap_visit_objects(note_synchronizer, dump);
    char date[sizeof "2000-01-01 00:00:00"] = "";
    strftime(date, sizeof date, "%F %T", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    fprintf(dump->out, "%s\nFull thread dump kiln (%s):\n\n", date, KILN_VERSION);

    const Thread *oldest = thread_list();
    while (oldest->next)
        oldest = oldest->next;
    for (const Thread *peer = oldest; peer; peer = peer->previous)
        if (is_live_java_thread(peer))
            print_thread(dump, peer);
    uint32_t cycles = 0;
    for (const Thread *peer = oldest; peer; peer = peer->previous) {
        if (is_oldest_of_cycle(peer)) {
            print_cycle(dump, peer);
            cycles++;
        }
    }
    if (cycles)
        fprintf(dump->out, "Found %u deadlock%s.\n\n", cycles, cycles > 1 ? "s" : "");
    fflush(dump->out);
}

void quit_dump_print(Thread *t, FILE *out, bool with_synchronizers)
{
    SCOPED_ARENA(arena);
    Dump dump = {&arena,
                 out,
                 with_synchronizers,
                 KNOWN_OFFSET(t, THREAD_CLASS, "name"),
                 KNOWN_OFFSET(t, THREAD_CLASS, "tid"),
                 KNOWN_OFFSET(t, THREAD_CLASS, "parkBlocker"),
                 KNOWN_OFFSET(t, HOLDER_CLASS, "priority"),
                 {0}};
    locks_prepare(t);
    safepoint_stop_world(t, print_dump, &dump);
}
