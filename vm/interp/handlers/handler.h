/* How a handler is written. It does the common case of one instruction and tail-calls the next handler; anything else
 * is a tail call to the slow path, so it needs no stack frame. It is compiled twice, for the interpreter and as a
 * stencil for tier 2, and so uses only these macros:
 *
 *   A, B, C             the operands in slots; A is written last, after every test
 *   X, Y                the numbers in the instruction; X_LOW where x is an offset or address above 0
 *   METHOD, CELL        the method, and the instruction's profile cell
 *   NEXT, JUMP, SLOW    where to go on
 *   RETURN              pops the frame and goes on in the caller
 *   HANDLER             begins a handler
 *   PROFILED_HANDLER    begins a handler and its profiling twin, whose one body may test `is_profiling` */
#ifndef KILN_HANDLER_H
#define KILN_HANDLER_H

#ifndef HANDLER /* the stencils bring their own */
#include "vm/interp/handlers/operands.h"
#endif

#define SLOW_UNLESS(condition)      \
    do {                            \
        if (UNLIKELY(!(condition))) \
            return SLOW;            \
    } while (0)

/* Whole slots are written, as a later copy of the slot could not be forwarded from a narrower store. */
INLINE Value int_value(int32_t number)
{
    return (Value){.bits = (uint32_t)number};
}

INLINE Value long_value(int64_t number)
{
    return (Value){.j = number};
}

INLINE Value float_value(float number)
{
    return int_value((Value){.f = number}.i);
}

INLINE Value double_value(double number)
{
    return (Value){.d = number};
}
#endif
