/* The addresses of what the VM keeps in headers and classes, for the parts of the lowering that read them. */
#ifndef KILN_LOWER_LAYOUT_H
#define KILN_LOWER_LAYOUT_H
#include "jit/lower/lowering.h"

static inline Address header_field(LirVar object, size_t offset)
{
    return (Address){.base = object, .offset = (int32_t)offset, .alias = ALIAS_HEADER};
}
#endif
