/* Files that travel inside the command, so that it works wherever it is installed. */
#ifndef KILN_WARMUP_EMBEDDED_H
#define KILN_WARMUP_EMBEDDED_H
#include <stddef.h>

/* By its name in embedded.xml. A NUL follows the bytes. `size` may be NULL. */
const char *embedded_file(const char *name, size_t *size);
#endif
