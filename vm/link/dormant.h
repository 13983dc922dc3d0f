/* Classes of the JDK that the boot snapshot holds parsed and laid out, but that nothing can see: they have no mirror,
 * are in no loader's table and count for no class hierarchy analysis. The boot loader wakes one instead of reading its
 * file. Until then none of its pages is touched. */
#ifndef KILN_DORMANT_H
#define KILN_DORMANT_H
#include "vm/link/loader.h"

/* Derives each class of the image's chosen packages that is not loaded. No class may be loaded afterwards. */
void dormant_stock(Thread *t, bool (*is_chosen)(const char *module, const char *package));

/* Gives the methods the countdowns that new ones would get in this run. */
void class_restart_countdowns(Class *c);

/* For the boot loader. False if the class is not its business; otherwise `*found` is NULL only with an exception. */
bool dormant_find(Thread *t, Symbol *name, Class **found);
#endif
