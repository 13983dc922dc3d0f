/* Which entries of a method's exception table cover a bci. Moving to another bci costs only the starts and ends of
 * ranges that lie between, so a walk through a method does not read the whole table at each instruction. */
#ifndef KILN_HANDLER_SWEEP_H
#define KILN_HANDLER_SWEEP_H
#include "vm/base/bitset.h"
#include "vm/link/class.h"

typedef struct {
    uint16_t entry, bci;
} RangeBoundary;

typedef struct {
    RangeBoundary *boundaries; /* by bci, and then by entry */
    uint32_t entry_count, passed_count;
    BitWord *covering; /* by entry */
} HandlerSweep;

/* What a move has crossed: `first` up to `end`. An entry comes twice if all of its range lay between. */
typedef struct {
    const RangeBoundary *first, *end;
} CrossedBoundaries;

HandlerSweep handler_sweep_new(Arena *arena, const Method *method); /* it starts before the first instruction */
CrossedBoundaries handler_sweep_move(HandlerSweep *sweep, uint32_t bci);
uint32_t handler_sweep_next_covering(const HandlerSweep *sweep, uint32_t entry); /* from this on; or entry_count */

#define EACH_COVERING_ENTRY(entry, sweep)                                                        \
    for (uint32_t entry = handler_sweep_next_covering(sweep, 0); (entry) < (sweep)->entry_count; \
         (entry) = handler_sweep_next_covering(sweep, (entry) + 1))
#endif
