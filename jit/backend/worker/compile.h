/* The emitter, as the rest of the worker sees it. */
#ifndef KILN_COMPILE_H
#define KILN_COMPILE_H
#include "jit/backend/protocol.h"

/* Says on stderr why it failed. GCC leaks memory in each call. */
bool compile_to_assembly(const Batch *batch, const char *path);
#define TEXT_SUFFIX ".txt" /* a product that is text goes to the path with this added */

/* rewrite.c: copies assembly, aligns its calls, and adds the LineRecords that its .loc directives stand for. Sets
 * errno on failure. */
bool rewrite_assembly(const char *from_path, const char *to_path, bool has_lines);
#endif
