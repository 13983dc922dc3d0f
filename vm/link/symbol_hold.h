/* To the end of the scope, no symbol is freed. This is for code that has symbols in arenas or other malloc memory. */
#ifndef KILN_SYMBOL_HOLD_H
#define KILN_SYMBOL_HOLD_H
#include "vm/base/base.h"

#define HOLD_SYMBOLS UNUSED const bool symbol_hold __attribute__((cleanup(symbols_release))) = symbols_hold()
bool symbols_hold(void);
void symbols_release(const bool *hold);
#endif
