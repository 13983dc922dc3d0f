/* The words for what listings refer to. All are in the arena, and not yet escaped. */
#ifndef KILN_DESCRIBE_H
#define KILN_DESCRIBE_H
#include "jit/lower/lower.h"

const char *describe_position(Arena *arena, const Method *method, int32_t bci); /* "a.B::run@12 (line 5)" */
const char *describe_bytecode(Arena *arena, const Method *method, int32_t bci); /* "getfield a.B::size" */
const char *describe_node(Arena *arena, const Node *node); /* a guard, call, allocation or poll; else NULL */
const char *describe_hole(Arena *arena, const Compilation *c, uint64_t value);
const char *describe_low_address(Arena *arena, uint64_t address); /* in libkiln-low.so; NULL if it has no name */
#endif
