#include "vm/events/events.h"

#include "vm/events/json_log.h"
#include "vm/events/stdout_log.h"
#include "vm/events/step_times.h"
#include "vm/flags/flags.h"

#include <pthread.h>
#include <stdlib.h>

enum { MAX_SINKS = 16 }; /* of one type of event */
enum { CODE_CACHE_STEP_BYTES = 64 << 10 };

bool event_has_sinks[EVENT_TYPE_COUNT];

static struct {
    EventSink *sinks[MAX_SINKS];
    uint32_t count;
} subscribers[EVENT_TYPE_COUNT];
static pthread_mutex_t delivery_lock = PTHREAD_MUTEX_INITIALIZER;
static int64_t start_nanos;
static _Thread_local CompileId current_compile;

void events_init(void)
{
    start_nanos = monotonic_nanos();
    stdout_log_subscribe();
    if (flags.CITime)
        step_times_subscribe();
    if (flags.EventLog)
        json_log_subscribe(start_nanos);
}

void events_subscribe(EventType type, EventSink *sink)
{
    pthread_mutex_lock(&delivery_lock);
    CHECK(subscribers[type].count < MAX_SINKS);
    subscribers[type].sinks[subscribers[type].count++] = sink;
    event_has_sinks[type] = true;
    pthread_mutex_unlock(&delivery_lock);
}

int64_t events_uptime_nanos(void)
{
    return monotonic_nanos() - start_nanos;
}

void event_deliver(Event *event)
{
    pthread_mutex_lock(&delivery_lock);
    event->nanos = events_uptime_nanos(); /* under the lock, so that no sink sees time go backwards */
    for (uint32_t i = 0; i < subscribers[event->type].count; i++)
        subscribers[event->type].sinks[i](event);
    pthread_mutex_unlock(&delivery_lock);
}

void events_begin_compile(CompileId compile)
{
    current_compile = compile;
    EMIT(compile_start, compile);
}

CompileId events_current_compile(void)
{
    return current_compile;
}

void events_note_code_cache(size_t used_bytes, size_t capacity_bytes, bool has_refused)
{
    static _Atomic int64_t reported_bytes;
    static atomic_bool reported_refusal;
    if (has_refused <= reported_refusal && llabs((int64_t)used_bytes - reported_bytes) < CODE_CACHE_STEP_BYTES)
        return;
    reported_bytes = (int64_t)used_bytes;
    reported_refusal = has_refused;
    EMIT(code_cache, used_bytes, capacity_bytes, has_refused);
}
