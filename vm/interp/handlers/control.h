/* Handlers that jump within a method. */
#ifndef KILN_HANDLERS_CONTROL_H
#define KILN_HANDLERS_CONTROL_H
#include "vm/interp/handlers/handler.h"

#define IF_HANDLER(name, kind, condition, with_constant, test)                         \
    PROFILED_HANDLER(name, IF, kind, IF_VARIANT(CONDITION_##condition, with_constant)) \
    {                                                                                  \
        if (test) {                                                                    \
            if (is_profiling)                                                          \
                CELL->edge_counts[0]++;                                                \
            return dispatch(JUMP_TARGET(Y), fp);                                       \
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

HANDLER(goto, GOTO, NONE, VARIANT_PLAIN)
{
    return dispatch(JUMP_TARGET(Y), fp);
}

INLINE uint64_t count_iteration(const Insn *ip, Value *fp, Handler *follower)
{
    SLOW_UNLESS(--frame_method(fp)->loop_countdown >= 0 && !self_poll());
    return NEXT;
}

HANDLER(loop, LOOP, NONE, VARIANT_PLAIN)
{
    return count_iteration(ip, fp, follower);
}

HANDLER(goto_loop, GOTO, NONE, VARIANT_TO_LOOP)
{
    return count_iteration(JUMP_TARGET(Y), fp, NULL);
}

INLINE uint64_t take_case(const Insn *ip, Value *fp, const SwitchTable *table, uint32_t edge, bool is_profiling)
{
    if (is_profiling)
        profile_edge_counts(CELL, RC_SWITCH)[edge]++;
    return dispatch(JUMP_TARGET(table->words[table->count + edge]), fp);
}

PROFILED_HANDLER(dense_switch, SWITCH, INT, VARIANT_PLAIN)
{
    const SwitchTable *table = FROM_LOW(const SwitchTable, X);
    uint32_t edge = (uint32_t)A.i - (uint32_t)table->words[0];
    return take_case(ip, fp, table, edge < table->count ? edge : table->count, is_profiling);
}

PROFILED_HANDLER(sparse_switch, SWITCH, INT, VARIANT_SPARSE)
{
    const SwitchTable *table = FROM_LOW(const SwitchTable, X);
    int32_t key = A.i;
    uint32_t edge = 0;
    for (uint32_t count = table->count; count > 1; count -= count / 2)
        edge += table->words[edge + count / 2] <= key ? count / 2 : 0;
    return take_case(ip, fp, table, table->words[edge] == key ? edge : table->count, is_profiling);
}
#endif
