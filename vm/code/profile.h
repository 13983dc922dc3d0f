/* The one profile of a method: a cell for each instruction, which the interpreter and tier 3 write alike.
 *
 * Updates race, so counts are approximate. A method without a profile is unknown, not cold. */
#ifndef KILN_PROFILE_H
#define KILN_PROFILE_H
#include "vm/code/register_code.h"

enum { PROFILED_CLASSES = 2 };

enum {
    MARK_NULL_SEEN = 1 << 15,
    MARK_THREW = 1 << 14,
    /* The lower bits are the JIT's: one for each reason for which a guard has failed here. */
};

typedef struct {
    union {
        uint32_t edge_counts[2];       /* IF */
        Low switch_counts;             /* SWITCH: a count for each edge */
        Low classes[PROFILED_CLASSES]; /* the first receivers, or tested objects, that were seen */
    };
    uint16_t class_counts[PROFILED_CLASSES], other_count;
    uint16_t marks;
} ProfileCell;
_Static_assert(sizeof(ProfileCell) == sizeof(Insn), "a cell is at a fixed distance from its instruction");

/* Gives a translated method its cells and its profiling handlers, unless it has them. */
void profile_start(Method *method);

static inline bool profile_exists(const Method *method)
{
    return __atomic_load_n(&method->profile_offset, __ATOMIC_ACQUIRE) != 0;
}

static inline ProfileCell *profile_cell(const Method *method, const Insn *insn)
{
    return (ProfileCell *)((char *)insn + method->profile_offset);
}

static inline uint32_t *profile_edge_counts(ProfileCell *cell, RegisterOp op)
{
    return op == RC_SWITCH ? FROM_LOW(uint32_t, cell->switch_counts) : cell->edge_counts;
}

static inline __attribute__((always_inline)) void profile_record_type(ProfileCell *cell, const Object *object)
{
    if (!object) {
        cell->marks |= MARK_NULL_SEEN;
        return;
    }
    uint16_t *count = &cell->other_count;
    for (uint32_t i = 0; i < PROFILED_CLASSES; i++) {
        if (UNLIKELY(!cell->classes[i]))
            cell->classes[i] = object->klass;
        if (cell->classes[i] == object->klass) {
            count = &cell->class_counts[i];
            break;
        }
    }
    if (UNLIKELY(++*count == UINT16_MAX)) { /* halving keeps the ratios, and no count that was seen becomes 0 */
        for (uint32_t i = 0; i < PROFILED_CLASSES; i++)
            cell->class_counts[i] -= cell->class_counts[i] / 2;
        cell->other_count -= cell->other_count / 2;
    }
}
#endif
