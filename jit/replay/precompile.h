/* Compiles methods that have not run into the disk cache, at tier 3, which needs no profile. A later run installs the
 * code once the classes that it names are initialised. Paths that end in a throw are left to the interpreter. */
#ifndef KILN_PRECOMPILE_H
#define KILN_PRECOMPILE_H
#include "vm/base/base.h"

/* For one Java thread, with a store that is writable. It loads the classes that the methods name, initialises none and
 * leaves no exception pending. Returns how many methods it compiled. */
uint32_t precompile_class(Thread *t, Class *c);
#endif
