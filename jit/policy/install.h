/* Puts a compiled method in the code cache and into use. */
#ifndef KILN_INSTALL_H
#define KILN_INSTALL_H
#include "jit/lower/lower.h"
#include "jit/policy/code.h"

/* The code is function number `index` of the object. It is discarded if an assumption no longer holds or the cache is
 * full. Returns NULL then too, and a text only for a problem that another attempt would have again. */
const char *code_install(Thread *t, Code *code, const Compilation *c, const Lowered *lowered, const ObjectFile *object,
                         uint32_t index);
#endif
