/* Everything that happens is a typed event on one clock. Logs and counters are sinks; with none, an event costs a test.
 *
 *     EMIT(class_load, .loaded = c, .source = path);
 */
#ifndef KILN_EVENTS_H
#define KILN_EVENTS_H
#include "vm/base/base.h"

enum { NOT_OSR = -1 };

/* Where machine code, or a class, came from. */
typedef enum { ORIGIN_THIS_RUN, ORIGIN_DISK_CACHE, ORIGIN_SNAPSHOT } Origin;

/* One compilation of one method. */
typedef struct {
    const Method *method;
    uint32_t id;
    int32_t tier;
    int32_t osr_bci; /* or NOT_OSR */
    Origin origin;
} CompileId;

/* clang-format off */
#define FOR_EACH_EVENT(X) \
    X(class_load,     const Class *loaded; const char *source;) \
    X(collection,     uint32_t id; bool full; const char *cause; size_t before_bytes, after_bytes, committed_bytes; \
                      int64_t pause_nanos;) \
    X(compile_start,  CompileId compile;) \
    /* Building the graph, a pass, lowering, or GCC's work on a batch. The name is a literal. */ \
    X(compile_step,   const char *name; int32_t tier; int64_t nanos;) \
    X(compile_fail,   CompileId compile; const char *reason;) \
    X(install,        CompileId compile; uint32_t code_bytes;) \
    /* Follows the install event of its compilation, in call-tree order; depth 1 is a call in the root method. */ \
    X(inlining,       CompileId compile; const Method *callee; int32_t bci; uint32_t depth; bool inlined; \
                      const char *reason;) \
    /* While `method` is compiled. The object is still made in `places` places, on `share` of the former runs. */ \
    X(elimination,    const Method *method; const Class *allocated; uint32_t places; float share;) \
    X(not_entrant,    CompileId compile; const char *reason;) \
    X(deoptimization, CompileId compile; const Method *method; int32_t bci; const char *reason;) \
    X(code_reclaim,   CompileId compile; uint32_t code_bytes;) \
    X(vm_end,         int32_t unused;)
/* clang-format on */

#define AS_EVENT_TYPE(name, ...) EVENT_##name,
typedef enum { FOR_EACH_EVENT(AS_EVENT_TYPE) EVENT_TYPE_COUNT } EventType;

#define AS_EVENT_FIELDS(name, ...) \
    struct {                       \
        __VA_ARGS__                \
    } name;
typedef struct {
    EventType type;
    int64_t nanos; /* since the VM started */
    union {
        FOR_EACH_EVENT(AS_EVENT_FIELDS)
    };
} Event;

/* Sinks run one at a time, and never reach a safepoint. */
typedef void EventSink(const Event *event);

/* Starts the clock, and subscribes the sinks that the flags ask for. */
void events_init(void);
void events_subscribe(EventType type, EventSink *sink);
int64_t events_uptime_nanos(void);

extern bool event_has_sinks[EVENT_TYPE_COUNT];
void event_deliver(Event *event);

#define EVENT_WANTED(name) UNLIKELY(event_has_sinks[EVENT_##name])
#define EMIT(name, ...)                                                           \
    do {                                                                          \
        if (EVENT_WANTED(name))                                                   \
            event_deliver(&(Event){.type = EVENT_##name, .name = {__VA_ARGS__}}); \
    } while (0)

/* Runs the statement as a step of a compilation. */
#define TIMED_STEP(step_name, step_tier, statement)                            \
    do {                                                                       \
        int64_t started = EVENT_WANTED(compile_step) ? monotonic_nanos() : 0;  \
        statement;                                                             \
        EMIT(compile_step, step_name, step_tier, monotonic_nanos() - started); \
    } while (0)
#endif
