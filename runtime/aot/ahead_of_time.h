/* -XX:Precompile, the work of `kiln-aot compile`: every class of some jars and folders goes into the disk cache, with
 * the code of its methods. The classes are loaded and verified but never initialised, so none of their code runs. */
#ifndef KILN_AHEAD_OF_TIME_H
#define KILN_AHEAD_OF_TIME_H
#include "vm/base/base.h"

/* `inputs` has the form of a class path, and must be part of the VM's. Ends the process. */
_Noreturn void ahead_of_time_compile(Thread *t, const char *inputs);
#endif
