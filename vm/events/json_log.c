#include "vm/events/json_log.h"

#include <math.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "vm/base/simd.h"
#include "vm/events/events.h"
#include "vm/events/line_log.h"
#include "vm/events/names.h"
#include "vm/flags/flags.h"
#include "vm/link/class.h"

enum { RECENT_METHODS = 256 };

static LineLog *json_log;
static Text line; /* sinks run one at a time */

/* One function for each type of field. A key comes with its comma, quotes and colon, and inlining makes its length
 * a constant. */
#define KEY(name) ",\"" #name "\":"

ALWAYS_INLINE void add_INT(const char *key, int64_t value)
{
    text_add(&line, key);
    text_add_integer(&line, value);
}

/* Not by "%f", whose point depends on the locale. */
static void add_REAL(const char *key, double value)
{
    int64_t millionths = isfinite(value) ? llround(fabs(value) * 1e6) : 0;
    text_printf(&line, "%s%s%ld.%06ld", key, value < 0 ? "-" : "", millionths / 1000000, millionths % 1000000);
}

static void add_BOOL(const char *key, bool value)
{
    text_add(&line, key);
    text_add(&line, value ? "true" : "false");
}

ALWAYS_INLINE void add_TEXT(const char *key, const char *value)
{
    text_add(&line, key);
    text_add(&line, value ? "\"" : "null");
    if (value) {
        text_add_escaped(&line, value, SYNTAX_JSON);
        text_add(&line, "\"");
    }
}

/* A failing guard names the same methods thousands of times. Another method may take an unloadable one's address. */
static const Text *quoted_name(const Method *method)
{
    static struct {
        const Method *method;
        Text text;
    } recent[RECENT_METHODS];
    __auto_type entry = &recent[(uintptr_t)method / sizeof *method % RECENT_METHODS];
    if (entry->method != method) {
        entry->method = method->owner->flags & CLASS_UNLOADABLE ? NULL : method;
        entry->text.length = 0;
        text_add(&entry->text, "\"");
        text_add_method(&entry->text, method, SYNTAX_JSON);
        text_add(&entry->text, "\"");
    }
    return &entry->text;
}

ALWAYS_INLINE void add_METHOD(const char *key, const Method *method)
{
    if (!method)
        return add_TEXT(key, NULL);
    const Text *name = quoted_name(method);
    text_add(&line, key);
    text_add_bytes(&line, name->chars, name->length);
}

static void add_CLASS(UNUSED const char *key, const Class *c)
{
    text_add(&line, KEY(class) "\"");
    text_add_class(&line, c, SYNTAX_JSON);
    text_add(&line, "\"");
    if (c->flags & CLASS_HIDDEN) {
        SCOPED_ARENA(arena);
        add_TEXT(KEY(stable_class), class_stable_name(&arena, c));
    }
}

ALWAYS_INLINE void add_ORIGIN(const char *key, Origin origin)
{
    add_TEXT(key, origin_name(origin));
}

static void add_COMPILE(UNUSED const char *key, CompileId compile)
{
    add_INT(KEY(id), compile.id);
    add_METHOD(KEY(method), compile.method);
    add_INT(KEY(tier), compile.tier);
    add_INT(KEY(osr_bci), compile.osr_bci);
    add_ORIGIN(KEY(origin), compile.origin);
}

static void add_IDS(const char *key, EventIDS ids)
{
    text_add(&line, key);
    text_add(&line, "[");
    for (uint32_t i = 0; i < ids.count; i++)
        add_INT(i ? "," : "", ids.items[i]);
    text_add(&line, "]");
}

static void add_NOTHING(UNUSED const char *key, UNUSED EventNOTHING nothing) {}

static void add_time_and_thread(int64_t nanos)
{
    static _Thread_local pid_t thread;
    if (!thread)
        thread = gettid();
    add_INT(KEY(time_nanos), nanos);
    add_INT(KEY(thread), thread);
}

#define AS_WRITTEN_FIELD(type, name, description) add_##type(KEY(name), fields->name);
#define AS_WRITER(name, description, written_fields) \
    static void write_##name(const Event *event)     \
    {                                                \
        __auto_type fields = &event->name;           \
        text_add(&line, "{\"event\":\"" #name "\""); \
        add_time_and_thread(event->nanos);           \
        written_fields text_add(&line, "}\n");       \
        line_log_add(json_log, &line);               \
    }
FOR_EACH_EVENT(AS_WRITER, AS_WRITTEN_FIELD)

static void close_log(UNUSED const Event *event)
{
    line_log_close(json_log);
}

#define AS_KIND_OF_LINE(name, ...) [EVENT_##name] = {#name, write_##name, false},
static struct {
    const char *name;
    EventSink *write;
    bool is_omitted;
} kinds[EVENT_TYPE_COUNT] = {FOR_EACH_EVENT(AS_KIND_OF_LINE, )};

static void omit(const char *name)
{
    SCOPED_TEXT(known);
    for (EventType type = 0; type < EVENT_TYPE_COUNT; type++) {
        if (type == EVENT_header || type == EVENT_vm_end)
            continue;
        if (strcmp(name, kinds[type].name) == 0) {
            kinds[type].is_omitted = true;
            return;
        }
        text_printf(&known, " %s", kinds[type].name);
    }
    exit_with_error("-XX:EventLogOmit: '%s' is none of:%s", name, known.chars);
}

void json_log_subscribe(int64_t start_nanos)
{
    SCOPED_ARENA(arena);
    char *omitted = arena_printf(&arena, "%s", flags.EventLogOmit ?: "");
    for (const char *name; (name = strsep(&omitted, ", "));)
        if (*name)
            omit(name);
    json_log = line_log_open("EventLog", flags.EventLog);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    int64_t epoch_micros = now.tv_sec * 1000000 + (now.tv_nsec - events_uptime_nanos()) / 1000;
    write_header(
        &(Event){.header = {EVENT_LOG_FORMAT, EVENT_LOG_VERSION, KILN_VERSION, getpid(), start_nanos, epoch_micros}});
    line_log_flush(json_log);
    for (EventType type = 0; type < EVENT_TYPE_COUNT; type++)
        if (!kinds[type].is_omitted)
            events_subscribe(type, kinds[type].write);
    events_subscribe(EVENT_vm_end, close_log);
}
