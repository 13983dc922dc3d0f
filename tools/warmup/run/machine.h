/* The machine that a run is made on. */
#ifndef KILN_WARMUP_MACHINE_H
#define KILN_WARMUP_MACHINE_H
#include "tools/warmup/base/base.h"

#include <sched.h>

const char *machine_name(void);
json_t *machine_describe(const char *pinned_cpus); /* as it is now; "" if nothing is pinned */
double machine_load(void);
bool cpus_parse(const char *list, cpu_set_t *set); /* "0,2-3" */
#endif
