#include "runtime/services.h"

void foreign_natives_register(void) {}
