/* Which slots of a frame are live, and with what kinds. It is worked out from the kinds that instructions read, when
 * the collector or a compiler first asks. Nothing here reaches a safepoint.
 *
 * The first two functions fill `kinds`, which has slot_count places, with KIND_NONE for a dead slot. */
#ifndef KILN_LIVENESS_H
#define KILN_LIVENESS_H
#include "vm/code/register_code.h"

/* Just before the instruction runs. */
void liveness_before(RegisterCode *code, uint32_t index, Kind *kinds);
/* While it runs, once it has read its operands and before it writes its result. */
void liveness_during(RegisterCode *code, uint32_t index, Kind *kinds);

/* Either of those, kept for as long as the code: many stacks have a frame at the same place. */
const Kind *liveness_remembered(RegisterCode *code, uint32_t index, bool is_during);
#endif
