/* The natives of jdk.internal.foreign.abi. Where HotSpot generates a stub, kiln keeps a table of places. */
#ifndef KILN_FOREIGN_H
#define KILN_FOREIGN_H
#include "vm/interp/vm_native.h"

#define FOREIGN_ABI(name) "jdk/internal/foreign/abi/" name

VmNative downcall_make, downcall_free;
VmNative upcall_make, upcall_free;
#endif
