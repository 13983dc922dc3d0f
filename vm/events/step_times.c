#include "vm/events/step_times.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "vm/base/arena.h"
#include "vm/events/events.h"

enum { FIRST_TIER = 2, LAST_TIER = 4 };

typedef struct {
    const char *name;
    int64_t tier;
    uint64_t runs;
    int64_t nanos;
} StepTime;

static VEC(StepTime) steps; /* in the order in which they first ran */

static void add_run(const char *name, int64_t tier, int64_t nanos)
{
    VEC_EACH(step, steps) {
        if (step->tier == tier && strcmp(step->name, name) == 0) {
            step->runs++;
            step->nanos += nanos;
            return;
        }
    }
    VEC_PUSH(NULL, steps, (StepTime){name, tier, 1, nanos});
}

static void add_step(const Event *event)
{
    add_run(event->compile_step.name, event->compile_step.tier, event->compile_step.duration_nanos);
}

static void add_batch(const Event *event)
{
    add_run("gcc", event->compile_batch.tier, event->compile_batch.duration_nanos);
}

static void print_steps(UNUSED const Event *event)
{
    printf("%-4s  %-12s %10s %12s\n", "tier", "step", "runs", "ms");
    for (int32_t tier = FIRST_TIER; tier <= LAST_TIER; tier++)
        VEC_EACH(step, steps)
            if (step->tier == tier)
                printf("%-4" PRId32 "  %-12s %10" PRIu64 " %12.3f\n", tier, step->name, step->runs,
                       (double)step->nanos / 1e6);
}

void step_times_subscribe(void)
{
    events_subscribe(EVENT_compile_step, add_step);
    events_subscribe(EVENT_compile_batch, add_batch);
    events_subscribe(EVENT_vm_end, print_steps);
}
