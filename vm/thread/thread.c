/* The life of a Thread: its stacks, its pthread, and its place on the list. */
#include "vm/thread/thread.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "vm/base/address_space.h"
#include "vm/continuation/stacks.h"
#include "vm/flags/flags.h"
#include "vm/interp/stack_walk.h"
#include "vm/thread/safepoint.h"

enum {
    SLOT_RESERVE_BYTES = 1 << 20,
    STACK_GRAIN_BYTES = 64 << 10,
    SIGNAL_STACK_BYTES = 64 << 10,
    INTERNAL_STACK_BYTES = 2 << 20, /* what the VM's own threads need has nothing to do with -Xss */
    CLASS_ROOM_BYTES = 8 << 20,     /* threads run out first, so that the classes that handle this can be loaded */
    NATIVE_NAME_BYTES = 16,         /* the kernel's limit */
};
#define LARGEST_STACK_BYTES ((size_t)1 << 46) /* too large to map, too small to overflow the sums below */

/* Signal handlers read it, and under any other model a first access may call malloc. */
static _Thread_local Thread *current __attribute__((tls_model("initial-exec")));
static _Thread_local void *signal_stack;

static pthread_mutex_t list_mutex = PTHREAD_MUTEX_INITIALIZER;
static Thread *live_threads, *spare_threads;
static uint32_t last_id;

Thread *thread_current(void)
{
    return current;
}

Thread *thread_list(void)
{
    return live_threads;
}

static void take_list_mutex(UNUSED void *argument)
{
    pthread_mutex_lock(&list_mutex);
}

void thread_list_lock(Thread *t)
{
    if (!t)
        take_list_mutex(NULL);
    else if (pthread_mutex_trylock(&list_mutex) != 0)
        safepoint_run_safe(t, take_list_mutex, NULL);
}

void thread_list_unlock(void)
{
    pthread_mutex_unlock(&list_mutex);
}

size_t usable_stack_bytes(size_t requested_bytes)
{
    size_t bytes = requested_bytes ? requested_bytes : (size_t)flags.ThreadStackSize << 10;
    return ALIGN_UP(bytes < LARGEST_STACK_BYTES ? bytes : LARGEST_STACK_BYTES, STACK_GRAIN_BYTES);
}

/* Twice -Xss, because an interpreter frame has room for every operand and 8 bytes for each. */
size_t slot_mapping_bytes(size_t stack_bytes)
{
    return 2 * stack_bytes + SLOT_RESERVE_BYTES;
}

void *map_stack_memory(void *replaced, size_t size_bytes)
{
    void *memory = mmap(replaced, size_bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (replaced ? MAP_FIXED : 0), -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    madvise(memory, size_bytes, MADV_NOHUGEPAGE); /* most stacks touch a page or two */
    return memory;
}

JavaStack java_stack_new(Value *slots, size_t stack_bytes)
{
    static uintptr_t no_locks[1]; /* monitor_enter allocates a real lock stack */
    return (JavaStack){
        .slot_base = slots,
        .slot_limit = slots + (slot_mapping_bytes(stack_bytes) - SLOT_RESERVE_BYTES) / sizeof(Value),
        .locks_base = no_locks + 1,
        .locks_top = no_locks + 1,
        .locks_end = no_locks + 1,
    };
}

void java_stack_free_locks(const JavaStack *stack)
{
    if (stack->locks_end != stack->locks_base)
        free(stack->locks_base - 1);
}

static Thread *blank_thread(void)
{
    Thread *t = spare_threads;
    if (!t)
        return checked_calloc(1, sizeof *t);
    spare_threads = t->next;
    memset(t, 0, offsetof(Thread, wakeup));
    t->park_permit = 0;
    return t;
}

static Thread *enlist(Thread *creator, Value *slots, size_t stack_bytes)
{
    thread_list_lock(creator);
    Thread *t = blank_thread();
    t->state = THREAD_SAFE;
    t->id = ++last_id;
    t->hash_state = t->id * 0x9e3779b9U;
    t->guard_countdown = (int32_t)flags.DeoptimizeEvery;
    t->stack_bytes = stack_bytes;
    t->stack = java_stack_new(slots, stack_bytes);
    t->next = live_threads;
    if (t->next)
        t->next->previous = t;
    live_threads = t;
    thread_list_unlock();
    return t;
}

Thread *thread_create(Thread *creator, size_t stack_bytes)
{
    stack_bytes = usable_stack_bytes(stack_bytes);
    Value *slots = map_stack_memory(NULL, slot_mapping_bytes(stack_bytes));
    return slots ? enlist(creator, slots, stack_bytes) : NULL;
}

/* `ended` is safe. `caller` is as for thread_list_lock. */
static void destroy(Thread *caller, Thread *ended)
{
    JavaStack stack = ended->stack;
    size_t mapping_bytes = slot_mapping_bytes(ended->stack_bytes);

    thread_list_lock(caller);
    *(ended->previous ? &ended->previous->next : &live_threads) = ended->next;
    if (ended->next)
        ended->next->previous = ended->previous;
    ended->next = spare_threads;
    spare_threads = ended;
    thread_list_unlock();

    munmap(stack.slot_base, mapping_bytes);
    java_stack_free_locks(&stack);
}

/* The launcher asks for a stack with no guard, so a recursion in native code would run on into whatever lies below. The
 * process's first stack has the kernel's. */
static _Thread_local void *added_guard;

static void add_stack_guard(void *low, size_t free_bytes)
{
    enum { LEAST_PAGES = 8 };
    size_t page_bytes = (size_t)getpagesize();
    if (gettid() != getpid() && free_bytes >= LEAST_PAGES * page_bytes && mprotect(low, page_bytes, PROT_NONE) == 0)
        added_guard = low;
}

static void remove_stack_guard(void)
{
    if (added_guard)
        mprotect(added_guard, (size_t)getpagesize(), PROT_READ | PROT_WRITE);
    added_guard = NULL;
}

static void measure_native_stack(Thread *t)
{
    pthread_attr_t attributes;
    void *low;
    size_t size_bytes, guard_bytes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        exit_with_error("cannot find the bounds of a thread's stack");
    pthread_attr_getstack(&attributes, &low, &size_bytes);
    pthread_attr_getguardsize(&attributes, &guard_bytes);
    pthread_attr_destroy(&attributes);

    char *here = __builtin_frame_address(0);
    size_t free_bytes = (size_t)(here - (char *)low);
    if (t->is_foreign && !guard_bytes)
        add_stack_guard(low, free_bytes);
    size_t reserve_bytes =
        t->is_foreign && free_bytes / 2 < NATIVE_RESERVE_BYTES ? free_bytes / 2 : NATIVE_RESERVE_BYTES;
    size_t java_bytes = free_bytes - reserve_bytes;
    stack_set_native_limits(&t->stack, here, java_bytes < t->stack_bytes ? java_bytes : t->stack_bytes);
    t->stack.native_base = (char *)low + size_bytes;
}

/* So that a fault can be reported when the native stack is full. An embedding program's own is left in place. */
static void add_signal_stack(void)
{
    stack_t present;
    if (sigaltstack(NULL, &present) != 0 || !(present.ss_flags & SS_DISABLE))
        return;
    signal_stack = checked_realloc(NULL, SIGNAL_STACK_BYTES);
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = SIGNAL_STACK_BYTES}, NULL);
}

static void remove_signal_stack(void)
{
    if (signal_stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    free(signal_stack);
    signal_stack = NULL;
}

static Thread *adopt_pthread(Thread *t, bool is_foreign)
{
    safepoint_enter_vm(t);
    t->is_foreign = is_foreign;
    t->kernel_id = gettid();
    pthread_getcpuclockid(pthread_self(), &t->cpu_clock);
    measure_native_stack(t);
    add_signal_stack();
    return current = t;
}

Thread *thread_attach(void)
{
    Thread *t = thread_create(NULL, 0);
    return t ? adopt_pthread(t, true) : NULL;
}

void thread_detach(Thread *t)
{
    heap_thread_exit(t);
    stacks_thread_exit();
    safepoint_leave_vm(t, (VmEntry){0});
    current = NULL;
    remove_signal_stack();
    remove_stack_guard();
    destroy(NULL, t);
}

void thread_set_native_name(const char *name)
{
    char shortened[NATIVE_NAME_BYTES] = {0};
    memcpy(shortened, name, strnlen(name, sizeof shortened - 1));
    pthread_setname_np(pthread_self(), shortened);
}

typedef struct {
    Thread *thread; /* NULL if the new pthread is to create it, with these slots */
    Value *slots;
    void (*body)(Thread *t, void *argument);
    void *argument;
    char name[NATIVE_NAME_BYTES];
} Launch;

static void *run_pthread(void *argument)
{
    Launch launch = *(Launch *)argument;
    free(argument);
    thread_set_native_name(launch.name);
    Thread *t = adopt_pthread(launch.thread ? launch.thread : enlist(NULL, launch.slots, INTERNAL_STACK_BYTES), false);
    launch.body(t, launch.argument);
    thread_detach(t);
    return NULL;
}

static bool start_pthread(Launch request, const char *name, size_t stack_bytes)
{
    Launch *launch = checked_calloc(1, sizeof *launch);
    *launch = request;
    memcpy(launch->name, name, strnlen(name, sizeof launch->name - 1));

    pthread_attr_t attributes;
    pthread_t pthread;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    /* One more grain, because the C library takes thread-local storage out of the stack. */
    bool started =
        address_space_can_spare(stack_bytes + CLASS_ROOM_BYTES) &&
        pthread_attr_setstacksize(&attributes, stack_bytes + NATIVE_RESERVE_BYTES + STACK_GRAIN_BYTES) == 0 &&
        pthread_create(&pthread, &attributes, run_pthread, launch) == 0;
    pthread_attr_destroy(&attributes);
    if (!started)
        free(launch);
    return started;
}

bool thread_launch(Thread *creator, Thread *created, const char *name, void (*body)(Thread *t, void *argument))
{
    if (start_pthread((Launch){.thread = created, .body = body}, name, created->stack_bytes))
        return true;
    destroy(creator, created);
    return false;
}

bool thread_start_internal(const char *name, void (*body)(Thread *t, void *argument), void *argument)
{
    size_t mapping_bytes = slot_mapping_bytes(INTERNAL_STACK_BYTES);
    Launch launch = {.slots = map_stack_memory(NULL, mapping_bytes), .body = body, .argument = argument};
    bool started = launch.slots && start_pthread(launch, name, INTERNAL_STACK_BYTES);
    if (launch.slots && !started)
        munmap(launch.slots, mapping_bytes);
    return started;
}

void thread_visit_roots(Thread *t, RootVisitor *visit, void *context)
{
    Object **fields[] = {&t->exception, &t->current_thread, &t->carrier_thread, &t->scoped_value_cache, &t->blocked_on};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        visit(fields[i], context);
    for (size_t i = 0; i < IMPLICIT_KIND_COUNT; i++)
        visit(&t->exception_models[i].exception, context);
    stack_visit_roots(&t->stack, visit, context);
}

void thread_visit_ambiguous(Thread *t, void (*visit)(const void *from, const void *to, void *context), void *context)
{
    if (t->safe_context)
        visit(t->safe_context, t->stack.native_base, context);
}
