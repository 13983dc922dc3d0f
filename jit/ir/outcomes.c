/* Conditions as sets of outcomes, and what they say about ranges. */
#include "jit/ir/simplifier.h"

#include <sys/param.h>

static const Outcomes condition_outcomes[CONDITION_COUNT] = {
    [CONDITION_EQ] = EQUAL,
    [CONDITION_NE] = LESS | GREATER | UNORDERED,
    [CONDITION_LT] = LESS,
    [CONDITION_GE] = GREATER | EQUAL,
    [CONDITION_GT] = GREATER,
    [CONDITION_LE] = LESS | EQUAL,
    [CONDITION_BELOW] = LESS_BELOW | GREATER_BELOW,
    [CONDITION_NOT_BELOW] = LESS_ABOVE | GREATER_ABOVE | EQUAL,
};

Outcomes outcomes_of_condition(Condition condition)
{
    return condition_outcomes[condition];
}

Condition outcomes_as_condition(Outcomes outcomes, IrType type)
{
    Outcomes relevant = ir_type_is_float(type) ? ORDERED | UNORDERED : ORDERED;
    for (int condition = CONDITION_NONE + 1; condition < CONDITION_COUNT; condition++)
        if ((condition_outcomes[condition] & relevant) == (outcomes & relevant))
            return condition;
    return CONDITION_NONE;
}

Outcomes outcomes_swapped(Outcomes outcomes)
{
    return (outcomes & (EQUAL | UNORDERED)) | (outcomes & LESS_BELOW ? GREATER_ABOVE : 0) |
           (outcomes & GREATER_ABOVE ? LESS_BELOW : 0) | (outcomes & LESS_ABOVE ? GREATER_BELOW : 0) |
           (outcomes & GREATER_BELOW ? LESS_ABOVE : 0);
}

static Outcomes less_outcomes(Range a, Range b)
{
    bool as_naturals = a.max >= 0 && MAX(a.min, 0) < b.max;
    bool as_negatives = b.min < 0 && a.min < MIN(b.max, -1);
    return (as_naturals || as_negatives ? LESS_BELOW : 0) | (a.min < 0 && b.max >= 0 ? LESS_ABOVE : 0);
}

Outcomes outcomes_of_ranges(Range a, Range b)
{
    return (a.min <= b.max && b.min <= a.max ? EQUAL : 0) | less_outcomes(a, b) | outcomes_swapped(less_outcomes(b, a));
}

bool condition_holds(Condition condition, int64_t a, int64_t b)
{
    return outcomes_of_ranges((Range){a, a}, (Range){b, b}) & condition_outcomes[condition];
}

static void include_part(Range *hull, Range whole, int64_t min, int64_t max)
{
    min = MAX(min, whole.min);
    max = MIN(max, whole.max);
    if (min <= max)
        *hull = (Range){MIN(hull->min, min), MAX(hull->max, max)};
}

Range range_given_outcomes(Range a, Outcomes outcomes, Range b)
{
    Range hull = {INT64_MAX, INT64_MIN};
    outcomes &= outcomes_of_ranges(a, b);
    if (outcomes & EQUAL)
        include_part(&hull, a, b.min, b.max);
    if (outcomes & LESS_BELOW)
        include_part(&hull, a, b.min >= 0 ? 0 : INT64_MIN, b.max - 1);
    if (outcomes & LESS_ABOVE)
        include_part(&hull, a, INT64_MIN, -1);
    if (outcomes & GREATER_BELOW)
        include_part(&hull, a, 0, INT64_MAX);
    if (outcomes & GREATER_ABOVE)
        include_part(&hull, a, b.min + 1, b.max < 0 ? -1 : INT64_MAX);
    return range_intersection(a, hull);
}
