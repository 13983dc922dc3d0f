/* The parts of object_natives_register. */
#ifndef KILN_LANG_H
#define KILN_LANG_H

void routines_register(void);
void system_natives_register(void);
#endif
