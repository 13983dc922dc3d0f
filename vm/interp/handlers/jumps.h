/* Handlers that jump by the interpreter's own means. Tier 2 has plain jumps and trees of tests for them. */
#ifndef KILN_HANDLERS_JUMPS_H
#define KILN_HANDLERS_JUMPS_H
#include "vm/interp/handlers/control.h"

HANDLER(goto, GOTO, NONE, VARIANT_PLAIN)
{
    return JUMP;
}

HANDLER(goto_loop, GOTO, NONE, VARIANT_TO_LOOP)
{
    return do_loop(JUMP_TARGET(Y), fp, NULL);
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
