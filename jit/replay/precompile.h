/* Compiles methods that have not run into the disk cache, at tier 3, which needs no profile. The code is optimised and
 * counts calls and iterations, but profiles nothing else, so it bridges a later run's wait for tier 4. Paths that end
 * in a throw are left to the interpreter. A method that mostly calls others is left out, as tier 2 runs it faster. */
#ifndef KILN_PRECOMPILE_H
#define KILN_PRECOMPILE_H
#include "vm/base/base.h"

/* For one Java thread, with a store that is writable. It loads the classes that the methods name, initialises none and
 * leaves no exception pending. Returns how many methods it compiled. */
uint32_t precompile_class(Thread *t, Class *c);

/* Whether the lower tiers have collected the profile that tier 4 will need, and precompiled code would beat them. */
bool precompiled_code_is_due(const Method *method);
#endif
