/* Comparisons, for register code and both IRs. */
#ifndef KILN_CONDITION_H
#define KILN_CONDITION_H

/* Signed for integers, as in C for floats. BELOW and NOT_BELOW are unsigned. */
#define FOR_EACH_CONDITION(X)          \
    X(EQ, "eq", NE, EQ)                \
    X(NE, "ne", EQ, NE)                \
    X(LT, "lt", GE, GT)                \
    X(GE, "ge", LT, LE)                \
    X(GT, "gt", LE, LT)                \
    X(LE, "le", GT, GE)                \
    X(BELOW, "below", NOT_BELOW, NONE) \
    X(NOT_BELOW, "not_below", BELOW, NONE)
#define AS_CONDITION(name, text, negated, swapped) CONDITION_##name,
typedef enum __attribute__((packed)) { CONDITION_NONE, FOR_EACH_CONDITION(AS_CONDITION) CONDITION_COUNT } Condition;
#endif
