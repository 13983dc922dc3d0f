/* Which literals may go into the disk cache. Those of a class that the program has made, such as a compiled script, may
 * be the program's data. */
#ifndef KILN_LITERALS_H
#define KILN_LITERALS_H
#include "vm/base/base.h"

bool literals_are_public(const Class *c);
/* Of a translated method. Its numbers are part of its instructions, so they cannot be loaded at run time instead. */
bool has_private_numbers(const Method *method);
#endif
