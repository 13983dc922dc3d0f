/* Making the runs of a plan, here or elsewhere. */
#ifndef KILN_WARMUP_JOB_H
#define KILN_WARMUP_JOB_H
#include "tools/warmup/run/plan.h"

#define OUTPUT_FILE "output.txt"

void job_run(const Plan *plan, size_t job); /* those of its runs that are not done, until an interruption */

/* Each hands the jobs that are not done to other machines, and waits. `options` are more words for the command. */
void jobs_run_with_parallel(const Plan *plan, const json_t *options);
void jobs_run_with_slurm(const Plan *plan, const json_t *options);
#endif
