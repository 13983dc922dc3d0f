/* Registers are conservative roots. A loop that keeps loading a referent would therefore keep it alive, in a register
 * that is dead at every poll. So such a loop's poll wipes the dead registers before it stops. */
#ifndef KILN_REFERENTS_H
#define KILN_REFERENTS_H
#include "jit/lower/lowering.h"

bool block_loads_referent(const Block *block);
void forget_referents(Lowering *l, Block *polling); /* on a poll's way to its exit */

/* In libkiln-low.so. No register survives a call, so the caller saves and restores those that are live. */
void wipe_registers(void);
#endif
