#include "jit/policy/jit.h"

void jit_init(void) {}
void jit_start(void) {}
