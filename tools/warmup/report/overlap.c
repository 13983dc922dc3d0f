/* Which iterations an event belongs to. */
#include "tools/warmup/report/report.h"

static size_t iterations_ended_before(const Run *run, int64_t ns)
{
    size_t low = 0, high = run->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (run->columns[COLUMN_START][middle] + run->columns[COLUMN_WALL][middle] < ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Overlap event_overlap(const Run *run, const Event *event)
{
    int64_t end_ns = event->start_ns + event->duration_ns;
    if (end_ns < run->columns[COLUMN_START][0])
        return (Overlap){0, 0};
    size_t first = iterations_ended_before(run, event->start_ns), last = iterations_ended_before(run, end_ns);
    bool reaches_last = last < run->count && (last == first || end_ns >= run->columns[COLUMN_START][last]);
    return (Overlap){first, last + reaches_last};
}

int32_t *events_by_iteration(const Run *run, const Timeline *timeline)
{
    int32_t *counts = g_new0(int32_t, LANE_COUNT * run->count + 1);
    for (guint i = 0; i < timeline->events->len; i++) {
        const Event *event = &g_array_index(timeline->events, Event, i);
        Overlap overlap = event_overlap(run, event);
        counts[event->kind * run->count + overlap.first]++;
        counts[event->kind * run->count + overlap.end]--;
    }
    for (size_t i = 1; i < LANE_COUNT * run->count; i++)
        counts[i] += counts[i - 1];
    return counts;
}
