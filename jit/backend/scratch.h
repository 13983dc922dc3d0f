/* libgccjit and the assembler need files. The worker keeps them in a private folder that lasts for a few batches. The
 * folder is locked, and its name has the worker's process id, so that others can remove it if the worker is killed. */
#ifndef KILN_SCRATCH_H
#define KILN_SCRATCH_H
#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

/* One at a time. Between the two, the signals that ask a process to end wait, and a full disk or `ulimit -f` merely
 * fails a write. */
bool scratch_create(char folder[PATH_MAX]); /* sets errno on failure */
void scratch_remove(const char *folder);

bool scratch_has_room(const char *folder); /* for the files of a usual batch; sets errno if not */

/* Removes the folders of every worker of this user that has ended. `killed`, if not 0, is one whose children may still
 * hold its lock. */
void scratch_remove_leftovers(pid_t killed);
#endif
