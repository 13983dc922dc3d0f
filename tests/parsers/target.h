/* What a fuzzing target of tools/fuzz-parsers gives and gets (docs/parser-fuzzing.md).
 *
 * A target aborts on a finding. It runs in a folder of its own, which has Workload's classes in `classes`. */
#ifndef KILN_PARSERS_TARGET_H
#define KILN_PARSERS_TARGET_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void target_start(void);
bool target_take(const uint8_t *bytes, size_t size_bytes); /* returns whether the parser accepted it */

/* While this is set, an exit is the parser's way to refuse the input, and ends only that input. */
extern bool exit_is_refusal;

const char *input_as_file(const void *bytes, size_t size_bytes); /* the same path every time */
bool input_take(const uint8_t *bytes, size_t size_bytes);        /* target_take, with exits caught */

/* After a declaration: calls of `function` from other files come here. The script finds these for the linker. */
#define IN_PLACE_OF(function) __asm__("__wrap_" #function)
#define THE_REAL(function) __asm__("__real_" #function)
#endif
