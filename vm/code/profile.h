/* The one profile of a method: a cell for each instruction, which the interpreter and tier 3 write alike.
 *
 * Updates race, so counts are approximate. A method without a profile is unknown, not cold. */
#ifndef KILN_PROFILE_H
#define KILN_PROFILE_H
#include "vm/code/register_code.h"

enum { PROFILED_CLASSES = 12 }; /* at a call; a type test has room for one */

enum {
    MARK_NULL_SEEN = 1 << 30,
    MARK_THREW = 1 << 29,
    /* The lower bits are the JIT's: one for each reason for which a guard has failed here. */
};

typedef struct {
    Low classes[PROFILED_CLASSES - 1];
    uint16_t counts[PROFILED_CLASSES - 1];
} MoreClasses;

typedef struct {
    union {
        uint32_t edge_counts[2]; /* IF */
        Low switch_counts;       /* SWITCH: a count for each edge */
        struct {                 /* the first receivers, or tested objects, that were seen */
            Low first_class;
            Low more_classes; /* a MoreClasses, or 0 */
        };
    };
    uint16_t first_count, other_count;
    uint32_t marks;
} ProfileCell;
_Static_assert(sizeof(ProfileCell) == sizeof(Insn), "a cell is at a fixed distance from its instruction");

/* Takes the place of the cell of a call's operands. Tiers 2 and 3 do not write it. */
enum { PROFILED_ARGUMENTS = 3, MANY_CLASSES = 1 };
typedef struct {
    Low classes[PROFILED_ARGUMENTS]; /* the only one seen, or MANY_CLASSES, which a null counts as too */
    uint16_t count;                  /* of calls; it stops at its maximum */
} ArgumentCell;
_Static_assert(sizeof(ArgumentCell) == sizeof(ProfileCell), "it takes the place of one");

/* Gives a translated method its cells and its profiling handlers, unless it has them. */
void profile_start(Method *method);
void profile_forget_unloaded(const Method *method); /* the world is stopped */
/* Scales the counts of an instruction's edges or classes down to a sum of about `most`. None becomes 0. */
void profile_fade(const Method *method, uint32_t index, uint64_t most);

typedef struct {
    Class *klass;
    uint32_t count;
} SeenClass;
uint32_t profile_seen_classes(const ProfileCell *cell, SeenClass seen[PROFILED_CLASSES]); /* returns how many */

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

static inline __attribute__((always_inline)) uint16_t *profile_count_of(ProfileCell *cell, Low klass)
{
    if (UNLIKELY(!cell->first_class))
        cell->first_class = klass;
    if (LIKELY(cell->first_class == klass))
        return &cell->first_count;
    MoreClasses *more = FROM_LOW(MoreClasses, cell->more_classes);
    for (uint32_t i = 0; more && i < COUNT_OF(more->classes); i++) {
        if (UNLIKELY(!more->classes[i]))
            more->classes[i] = klass;
        if (more->classes[i] == klass)
            return &more->counts[i];
    }
    return &cell->other_count;
}

static inline __attribute__((always_inline)) void profile_record_type(ProfileCell *cell, const Object *object)
{
    if (!object) {
        cell->marks |= MARK_NULL_SEEN;
        return;
    }
    if (LIKELY(++*profile_count_of(cell, object->klass) <= INT16_MAX))
        return;
    /* Halving keeps the ratios, and no count that was seen becomes 0. */
    cell->first_count -= cell->first_count / 2;
    cell->other_count -= cell->other_count / 2;
    MoreClasses *more = FROM_LOW(MoreClasses, cell->more_classes);
    for (uint32_t i = 0; more && i < COUNT_OF(more->counts); i++)
        more->counts[i] -= more->counts[i] / 2;
}

static inline ArgumentCell *profile_arguments(ProfileCell *call_cell)
{
    return (ArgumentCell *)(call_cell + 1);
}

static inline __attribute__((always_inline)) void profile_record_arguments(ProfileCell *call_cell,
                                                                           const CallOperands *call, const Value *args)
{
    ArgumentCell *cell = profile_arguments(call_cell);
    cell->count += cell->count < UINT16_MAX;
    for (uint32_t i = 0; i < PROFILED_ARGUMENTS && i < call->count; i++) {
        if (call_operands(call)[i].kind != KIND_REF)
            continue;
        Low klass = args[i].ref ? args[i].ref->klass : MANY_CLASSES;
        cell->classes[i] = !cell->classes[i] || cell->classes[i] == klass ? klass : MANY_CLASSES;
    }
}
#endif
