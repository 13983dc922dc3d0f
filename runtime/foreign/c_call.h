/* Calls of C functions whose signatures are known only at run time, for JNI and for downcalls. A shape says which value
 * goes in each register and stack word, so a call is a row of loads with no decisions. */
#ifndef KILN_C_CALL_H
#define KILN_C_CALL_H
#include "runtime/foreign/c_places.h"
#include "vm/base/base.h"

enum { QUICK_INTEGERS = 6, MORE_INTEGERS = 6, QUICK_VECTORS = 4 };

/* Each takes more than those before it. All but the last are calls that C can make by a prototype. */
typedef enum __attribute__((packed)) {
    STYLE_INTEGERS, /* at most QUICK_INTEGERS, and no vector among the arguments or the results */
    STYLE_VECTORS,  /* at most QUICK_VECTORS besides */
    STYLE_TWO_MORE, /* two integers besides */
    STYLE_MORE,     /* MORE_INTEGERS besides: the remaining registers, and then stack words */
    STYLE_ANY,
} CStyle;

/* It is the last member of its owner, which allocates it by c_shape_extra_bytes. */
typedef struct {
    CStyle style;
    uint8_t result;      /* the first, as an index into the results */
    uint8_t vector_mask; /* for c_call_in_order: which of its arguments are floating */
    uint16_t stack_words;
    uint16_t more_sources[MORE_INTEGERS];
    uint16_t sources[]; /* by place: the index of a value; 0 where any will do */
} CShape;

static inline size_t c_shape_extra_bytes(uint32_t most_values)
{
    return (PLACE_STACK + most_values) * sizeof(uint16_t);
}

/* These fill a zeroed shape: the result first, and then the values. */
void c_shape_set_result(CShape *shape, uint32_t result);
void c_shape_put(CShape *shape, uint32_t place, uint32_t value_index);

static inline bool kind_is_floating(Kind kind)
{
    return kind == KIND_FLOAT || kind == KIND_DOUBLE;
}

/* Gives out places to the scalars of a C prototype, from left to right. */
typedef struct {
    uint32_t integers, vectors, stack_words;
} CPlaces;
uint32_t c_next_place(CPlaces *taken, bool is_floating);

/* In libkiln-low.so. */
void c_call_any(void *function, const Value *values, const uint16_t *sources, size_t stack_words,
                Value results[RESULT_COUNT]);

/* A float is the low half of a double's register. Both CPUs pass variable arguments like any others, and on x86-64 such
 * a prototype suits either kind of function. */
#define C_CALL_FOR_INTEGER(function, ...) ((Value){.bits = ((uint64_t(*)(uint64_t, ...))(function))(__VA_ARGS__)})
#define C_CALL_FOR_RESULT(shape, function, ...)                                                             \
    ((shape)->result == RESULT_VECTORS ? (Value){.d = ((double (*)(uint64_t, ...))(function))(__VA_ARGS__)} \
                                       : C_CALL_FOR_INTEGER(function, __VA_ARGS__))

/* Returns the first result; only STYLE_ANY stores them all. */
static inline __attribute__((always_inline)) Value c_call(const CShape *shape, void *function, const Value *values,
                                                          Value results[RESULT_COUNT])
{
#define I(n) values[shape->sources[PLACE_INTEGERS + (n)]].bits
#define M(n) values[shape->more_sources[n]].bits
#define V(n) values[shape->sources[PLACE_VECTORS + (n)]].d
    if (shape->style == STYLE_INTEGERS)
        return C_CALL_FOR_INTEGER(function, I(0), I(1), I(2), I(3), I(4), I(5));
    if (shape->style == STYLE_VECTORS)
        return C_CALL_FOR_RESULT(shape, function, I(0), I(1), I(2), I(3), I(4), I(5), V(0), V(1), V(2), V(3));
    if (shape->style == STYLE_TWO_MORE)
        return C_CALL_FOR_RESULT(shape, function, I(0), I(1), I(2), I(3), I(4), I(5), M(0), M(1), V(0), V(1), V(2),
                                 V(3));
    if (shape->style == STYLE_MORE)
        return C_CALL_FOR_RESULT(shape, function, I(0), I(1), I(2), I(3), I(4), I(5), M(0), M(1), M(2), M(3), M(4),
                                 M(5), V(0), V(1), V(2), V(3));
    c_call_any(function, values, shape->sources, shape->stack_words, results);
    return results[shape->result];
#undef I
#undef M
#undef V
}

enum { IN_ORDER_ARGUMENTS = 4 };

/* Quicker, for a shape whose values are `lead_count` integers, at most two, and then at most IN_ORDER_ARGUMENTS others,
 * all in the order of the prototype. They need not leave their registers. */
static inline __attribute__((always_inline)) Value
c_call_in_order(const CShape *shape, void *function, uint32_t lead_count, const Value values[QUICK_INTEGERS])
{
    Value i[QUICK_INTEGERS] = {values[0], values[1], values[2], values[3], values[4], values[5]};
    if (LIKELY(shape->style == STYLE_INTEGERS))
        return C_CALL_FOR_INTEGER(function, i[0].bits, i[1].bits, i[2].bits, i[3].bits, i[4].bits, i[5].bits);
    /* Each is in both lists at first. From the last on, those after it move up in the list that it is not for. */
    Value v[IN_ORDER_ARGUMENTS] = {i[lead_count], i[lead_count + 1], i[lead_count + 2], i[lead_count + 3]};
#pragma GCC unroll 3
    for (int at = IN_ORDER_ARGUMENTS - 2; at >= 0; at--) {
        bool is_vector = shape->vector_mask >> at & 1;
#pragma GCC unroll 3
        for (int k = at; k < IN_ORDER_ARGUMENTS - 1; k++) {
            i[lead_count + k] = is_vector ? i[lead_count + k + 1] : i[lead_count + k];
            v[k] = is_vector ? v[k] : v[k + 1];
        }
    }
    return C_CALL_FOR_RESULT(shape, function, i[0].bits, i[1].bits, i[2].bits, i[3].bits, i[4].bits, i[5].bits, v[0].d,
                             v[1].d, v[2].d, v[3].d);
}
#endif
