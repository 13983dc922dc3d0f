/* The worker's children: GCC and the assembler. A child's standard input is its channel to the worker. What it writes
 * to standard error is kept, for the case that it fails. */
#ifndef KILN_CHILD_H
#define KILN_CHILD_H
#include <sys/types.h>

#include "jit/backend/protocol.h"

enum { VM_SOCKET = 0 }; /* the worker's standard input */

typedef struct {
    pid_t pid; /* 0 while there is no process */
    int channel, complaints;
} Child;

/* Both return an errno value. `body` gets its end of the channel, and must not return. */
int child_fork(Child *child, void (*body)(int channel));
int child_spawn(Child *child, char *const *command);

/* Waits until the child sends a byte, which gives true, or ends. Kills it if the VM ends first. */
bool child_await_byte(const Child *child);
/* Waits for its end. WORKER_DONE if it has succeeded; otherwise its complaints, with `name` if a signal ended it. */
Message child_collect(Child *child, const char *name);
void child_stop(Child *child); /* also if there is no process */

PRINTF_LIKE(2) Message problem(WorkerResult result, const char *format, ...);
#endif
