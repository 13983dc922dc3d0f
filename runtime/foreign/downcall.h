/* Calls from Java to a C function: MethodHandle.linkToNative, whose last argument is a NativeEntryPoint. */
#ifndef KILN_DOWNCALL_H
#define KILN_DOWNCALL_H
#include "runtime/foreign/c_call.h"
#include "runtime/foreign/storage.h"
#include "vm/interp/vm_native.h"

/* What a NativeEntryPoint has in place of a stub. The shape's values are the call's arguments. */
typedef struct {
    bool is_critical; /* the thread stays running, so nothing moves and the arguments may point into the heap */
    bool captures_errno;
    uint8_t order_key; /* 0 unless the target comes first, and the rest suits c_call_in_order */
    uint16_t addend_count;
    uint16_t *addends; /* arguments that are offsets into the array, or the null, that comes before them */
    ResultList results;
    CShape shape;
} Downcall;

#define ORDER_KEY(vector_mask, gives_vector) ((vector_mask) << 2 | (gives_vector) << 1 | 1)
/* All is integers, and after the target comes the place for errno; or an array and an offset, which are one address. */
enum { ORDER_KEY_ERRNO = 1 << 6, ORDER_KEY_HEAP = 1 << 7 };

/* In libkiln-low.so. It gives the linker a register entry too. */
VmNative downcall_invoke;
#endif
