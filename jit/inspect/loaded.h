/* A compilation whose code is in the cache but not yet installed: the one moment when all its forms exist. */
#ifndef KILN_LOADED_H
#define KILN_LOADED_H
#include "jit/cache/loader.h"
#include "jit/lower/lower.h"
#include "jit/policy/code.h"

typedef struct {
    Code *code;
    const Compilation *c;
    const Lowered *lowered;
    Effort effort;
    const Image *image;
} Loaded;

/* The caller holds no lock, and goes on to install the code, or to fail. May reach a safepoint. */
void inspect_loaded(Thread *t, const Loaded *loaded);
#endif
