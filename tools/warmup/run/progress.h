/* The progress bar. On a terminal it is one line that is drawn again; elsewhere, a line now and then. */
#ifndef KILN_WARMUP_PROGRESS_H
#define KILN_WARMUP_PROGRESS_H
#include "tools/warmup/run/plan.h"

void progress_begin(const Plan *plan); /* until then, the others do nothing */
size_t progress_runs_left(void);
void progress_run_started(size_t job, size_t vm, const char *doing, const char *iterations_path);
void progress_run_ended(size_t job, size_t vm, int64_t elapsed_ns);
void progress_draw(void);
void progress_look_for_runs(void); /* that other processes have made */
void progress_clear(void);         /* before anything else is printed */
#endif
