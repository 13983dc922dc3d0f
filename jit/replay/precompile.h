/* Compiles methods that have not run into the disk cache, at tier 3, which needs no profile. The code is optimised and
 * counts calls and iterations, but profiles nothing else, so it bridges a later run's wait for tier 4. Paths that end
 * in a throw are left to the interpreter. A method that mostly calls others is left out, as tier 2 runs it faster. */
#ifndef KILN_PRECOMPILE_H
#define KILN_PRECOMPILE_H
#include "vm/base/base.h"

/* For one Java thread, with a store that is writable. It loads the classes that the methods name, initialises none and
 * leaves no exception pending. Returns how many methods it compiled. */
uint32_t precompile_class(Thread *t, Class *c);

/* Of a hot method: whether, by this run's profile, precompiled code would beat tier 2. */
bool precompiled_code_would_gain(const Method *method);
#endif
