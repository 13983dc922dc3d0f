/* A file that a flag names and that kiln writes: a log, a profile, a record. */
#ifndef KILN_OUTPUT_H
#define KILN_OUTPUT_H
#include <stdio.h>

#include "vm/base/base.h"

typedef struct {
    FILE *stream;
    const char *flag, *path;
    atomic_bool has_failed;
} Output;

/* `name` is stdout, stderr, or a path in which %p is the process id, %t the time and %% a percent sign. Exits with a
 * message that names the flag if it cannot be written, so open it at start-up. While another VM writes to that file,
 * this one warns and adds its process id to the name. */
Output *output_open(const char *flag, const char *name);
/* Returns whether everything so far is written. The first failure, such as a full disk, prints a warning. */
bool output_flush(Output *output);
#endif
