#include "vm/events/step_times.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "vm/base/arena.h"
#include "vm/events/events.h"

enum { FIRST_TIER = 3, LAST_TIER = 4 };

typedef struct {
    const char *name;
    int32_t tier;
    uint64_t runs;
    int64_t nanos;
} StepTime;

static VEC(StepTime) steps; /* in the order in which they first ran */

static void add_step(const Event *event)
{
    __auto_type run = event->compile_step;
    VEC_EACH(step, steps) {
        if (step->tier == run.tier && strcmp(step->name, run.name) == 0) {
            step->runs++;
            step->nanos += run.nanos;
            return;
        }
    }
    VEC_PUSH(NULL, steps, (StepTime){run.name, run.tier, 1, run.nanos});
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
    events_subscribe(EVENT_vm_end, print_steps);
}
