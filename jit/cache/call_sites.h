/* Direct calls between compiled functions. A callee is the address of a word that holds its entry. Each site calls that
 * entry while it is compiled code within reach, and otherwise a veneer in the caller, which jumps through the word.
 * Sites are rewritten while other threads run them. These functions take a plain lock. */
#ifndef KILN_CALL_SITES_H
#define KILN_CALL_SITES_H
#include "jit/cache/code_cache.h"

/* For the code cache: after the image is copied, and before the function is freed. */
void call_sites_add(MachineCode *caller, const Image *image, Holes holes);
void call_sites_remove(MachineCode *caller);

/* Call it after each change of the word from or to compiled code. No call that starts afterwards gets the old entry. */
void call_sites_follow(const _Atomic uintptr_t *callee);
#endif
