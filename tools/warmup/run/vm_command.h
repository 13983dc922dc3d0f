/* What differs between VMs and between kinds of benchmark: the command that starts a run, and the log that it leaves.
 */
#ifndef KILN_WARMUP_VM_COMMAND_H
#define KILN_WARMUP_VM_COMMAND_H
#include "tools/warmup/results/results.h"
#include "tools/warmup/run/plan.h"

#define SCRATCH_FOLDER "scratch" /* in a run's folder, while it runs */

typedef struct {
    const Plan *plan;
    const json_t *vm, *benchmark;
    const char *folder;     /* the run's */
    const char *cache_file; /* in the trained state */
    bool trains;            /* it makes that file */
    int64_t launch_ns;      /* the zero of the run's clock */
} Invocation;

json_t *vm_command(const Invocation *invocation);

char *vm_log_find_more(const char *java); /* the logs that this HotSpot has and an older one would refuse */
void vm_log_add_flags(json_t *command, const Invocation *invocation);
Timeline vm_log_read(const Invocation *invocation);
#endif
