/* What the parts of the lowering share that know the layout of headers and classes. */
#ifndef KILN_LOWER_LAYOUT_H
#define KILN_LOWER_LAYOUT_H
#include "jit/lower/lowering.h"

static inline Address header_field(LirVar object, size_t offset)
{
    return (Address){.base = object, .offset = (int32_t)offset, .alias = ALIAS_HEADER};
}

/* Of a class or a method, given as a PTR or an I32. */
static inline Address metadata_field(Lowering *l, LirVar base, size_t offset)
{
    return (Address){.base = lir_op(l, LIR_MOVE, LIR_PTR, base, 0), .offset = (int32_t)offset, .alias = ALIAS_METADATA};
}

/* lower_classes.c: the first probe of a class's cache, as in class_cache_probe. Jumps to `found` with the key's value
 * in `result`, or goes on. */
void lower_cache_probe(Lowering *l, LirVar klass, LirVar key, LirVar result, uint32_t found);
#endif
