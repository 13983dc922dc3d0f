/* libgccjit and the assembler need files. The worker keeps them in a private folder that lasts for one batch, and whose
 * name has the worker's process id, so that the VM can remove it after a worker that could not. */
#ifndef KILN_SCRATCH_H
#define KILN_SCRATCH_H
#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

bool scratch_create(char folder[PATH_MAX]); /* sets errno on failure */
void scratch_remove(const char *folder);
void scratch_remove_leftovers(pid_t worker);
#endif
