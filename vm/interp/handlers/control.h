/* Handlers that branch, count and return. */
#ifndef KILN_HANDLERS_CONTROL_H
#define KILN_HANDLERS_CONTROL_H
#include "vm/interp/handlers/handler.h"

#define IF_HANDLER(name, kind, condition, with_constant, test)                         \
    PROFILED_HANDLER(name, IF, kind, IF_VARIANT(CONDITION_##condition, with_constant)) \
    {                                                                                  \
        if (test) {                                                                    \
            if (is_profiling)                                                          \
                CELL->edge_counts[0]++;                                                \
            return JUMP;                                                               \
        }                                                                              \
        if (is_profiling)                                                              \
            CELL->edge_counts[1]++;                                                    \
        return NEXT;                                                                   \
    }
#define IF_HANDLERS(kind, field, condition, operator)                                     \
    IF_HANDLER(if_##kind##_##condition, kind, condition, false, A.field operator B.field) \
    IF_HANDLER(if_##kind##_##condition##_constant, kind, condition, true, A.field operator X)
#define IF_NUMBER_HANDLERS(condition, operator) \
    IF_HANDLERS(INT, i, condition, operator) IF_HANDLERS(LONG, j, condition, operator)

IF_NUMBER_HANDLERS(EQ, ==)
IF_NUMBER_HANDLERS(NE, !=)
IF_NUMBER_HANDLERS(LT, <)
IF_NUMBER_HANDLERS(GE, >=)
IF_NUMBER_HANDLERS(GT, >)
IF_NUMBER_HANDLERS(LE, <=)
IF_HANDLERS(REF, j, EQ, ==)
IF_HANDLERS(REF, j, NE, !=)

#define COUNT_CALL(method)                            \
    do {                                              \
        SLOW_UNLESS(--(method)->call_countdown >= 0); \
        SLOW_UNLESS(fp <= self->stack.slot_limit);    \
        SLOW_UNLESS(!self_poll());                    \
    } while (0)

HANDLER(enter, ENTER, NONE, VARIANT_PLAIN)
{
    COUNT_CALL(METHOD);
    return NEXT;
}

HANDLER(loop, LOOP, NONE, VARIANT_PLAIN)
{
    SLOW_UNLESS(--METHOD->loop_countdown >= 0);
    SLOW_UNLESS(!self_poll());
    return NEXT;
}

/* JVMS ireturn: a result is narrowed to its declared type. */
#define RETURN_HANDLER(name, kind, result)     \
    HANDLER(name, RETURN, kind, VARIANT_PLAIN) \
    {                                          \
        return RETURN(result);                 \
    }
RETURN_HANDLER(return_value, NONE, A)
RETURN_HANDLER(return_void, VOID, int_value(0))
RETURN_HANDLER(return_boolean, BOOLEAN, int_value(A.i & 1))
RETURN_HANDLER(return_byte, BYTE, int_value((int8_t)A.i))
RETURN_HANDLER(return_char, CHAR, int_value((uint16_t)A.i))
RETURN_HANDLER(return_short, SHORT, int_value((int16_t)A.i))

HANDLER(return_freezing, RETURN, VOID, VARIANT_FREEZES)
{
    atomic_thread_fence(memory_order_release);
    return RETURN(int_value(0));
}
#endif
