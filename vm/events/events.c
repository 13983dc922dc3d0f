#include "vm/events/events.h"

#include "vm/events/stdout_log.h"
#include "vm/events/step_times.h"
#include "vm/flags/flags.h"

#include <pthread.h>

enum { MAX_SINKS = 8 }; /* of one type of event */

bool event_has_sinks[EVENT_TYPE_COUNT];

static struct {
    EventSink *sinks[MAX_SINKS];
    uint32_t count;
} subscribers[EVENT_TYPE_COUNT];
static pthread_mutex_t delivery_lock = PTHREAD_MUTEX_INITIALIZER;
static int64_t start_nanos;

void events_init(void)
{
    start_nanos = monotonic_nanos();
    stdout_log_subscribe();
    if (flags.CITime)
        step_times_subscribe();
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
