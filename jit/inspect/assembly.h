/* -XX:+PrintAssembly and CompileCommand=print: works out what each piece of machine code is for. */
#ifndef KILN_ASSEMBLY_H
#define KILN_ASSEMBLY_H
#include "jit/inspect/loaded.h"
#include "jit/stitch/stitcher.h"

void assembly_init(void);
/* These make a listing, which is printed if this thread goes on to install the code. */
void assembly_prepare(Thread *t, const Loaded *loaded);
void assembly_prepare_stitched(const Stitcher *s, uintptr_t address); /* of the current compilation */
#endif
