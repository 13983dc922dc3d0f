/* The last resort of an allocation whose failure the program could not handle. */
#ifndef KILN_RESERVE_H
#define KILN_RESERVE_H
#include "vm/base/hooks.h"

/* Gives the thread a small buffer from the lines that are kept for the collector. Fails once half of them are gone. */
bool heap_lend_reserve(Thread *t);
#endif
