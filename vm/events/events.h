/* Everything that happens is a typed event on one clock. Logs and counters are sinks; with none, an event costs a test.
 * The events are in event_table.h. Fields that are left out are zero.
 *
 *     EMIT(class_load, .loaded = c, .source = path);
 */
#ifndef KILN_EVENTS_H
#define KILN_EVENTS_H
#include "vm/base/base.h"
#include "vm/events/event_table.h"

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

/* The types of fields. */
typedef int64_t EventINT;
typedef double EventREAL;
typedef bool EventBOOL;
typedef const char *EventTEXT; /* UTF-8, modified or not; or NULL */
typedef const Method *EventMETHOD;
typedef const Class *EventCLASS;
typedef Origin EventORIGIN;
typedef CompileId EventCOMPILE;
typedef struct {
    const uint32_t *items;
    uint32_t count;
} EventIDS;
typedef char EventNOTHING;

#define AS_EVENT_TYPE(name, ...) EVENT_##name,
typedef enum { FOR_EACH_EVENT(AS_EVENT_TYPE, ) EVENT_TYPE_COUNT } EventType;

#define AS_EVENT_FIELD(type, name, description) Event##type name;
#define AS_EVENT_STRUCT(name, description, fields) \
    struct {                                       \
        fields                                     \
    } name;
typedef struct {
    EventType type;
    int64_t nanos; /* since the VM started */
    union {
        FOR_EACH_EVENT(AS_EVENT_STRUCT, AS_EVENT_FIELD)
    };
} Event;

/* Sinks run one at a time, emit nothing and never reach a safepoint. */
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

/* Emits compile_start. From then on it is this thread's current compilation, which its passes' events name. */
void events_begin_compile(CompileId compile);
CompileId events_current_compile(void);

/* Runs the statement as a step of the current compilation. The name must last. */
#define TIMED_STEP(step_name, step_tier, statement)                                                         \
    do {                                                                                                    \
        int64_t started = EVENT_WANTED(compile_step) ? monotonic_nanos() : 0;                               \
        statement;                                                                                          \
        EMIT(compile_step, step_name, step_tier, monotonic_nanos() - started, events_current_compile().id); \
    } while (0)

/* Emits code_cache if the change is worth a line. */
void events_note_code_cache(size_t used_bytes, size_t capacity_bytes, bool has_refused);
#endif
