/* Calls of C functions whose signatures are known only at run time, for JNI and for downcalls. A shape says which value
 * goes in each register and stack word, so a call is a row of loads with no decisions. */
#ifndef KILN_C_CALL_H
#define KILN_C_CALL_H
#include "runtime/foreign/c_places.h"
#include "vm/base/base.h"

enum { QUICK_INTEGERS = 6, QUICK_VECTORS = 4 };

typedef enum __attribute__((packed)) {
    STYLE_INTEGERS,      /* at most QUICK_INTEGERS, and no vector among the arguments or the results */
    STYLE_GIVES_INTEGER, /* at most QUICK_VECTORS besides */
    STYLE_GIVES_VECTOR,  /* likewise */
    STYLE_ANY,
} CStyle;

/* It is the last member of its owner, which allocates it by c_shape_extra_bytes. */
typedef struct {
    CStyle style;
    uint8_t result; /* the first, as an index into the results */
    uint16_t stack_words;
    uint16_t sources[]; /* by place: the index of a value; 0 where any will do */
} CShape;

static inline size_t c_shape_extra_bytes(uint32_t most_values)
{
    return (PLACE_STACK + most_values) * sizeof(uint16_t);
}

/* These fill a zeroed shape: the result first, and then the values. */
void c_shape_set_result(CShape *shape, uint32_t result);
void c_shape_put(CShape *shape, uint32_t place, uint32_t value_index);

/* Gives out places to the scalars of a C prototype, from left to right. */
typedef struct {
    uint32_t integers, vectors, stack_words;
} CPlaces;
uint32_t c_next_place(CPlaces *taken, bool is_floating);

/* In libkiln-low.so. */
void c_call_any(void *function, const Value *values, const uint16_t *sources, size_t stack_words,
                Value results[RESULT_COUNT]);

/* A float is the low half of a double's register. Both CPUs pass variable arguments like any others, and on x86-64 such
 * a prototype suits either kind of function. Returns the first result; only STYLE_ANY stores them all. */
static inline __attribute__((always_inline)) Value c_call(const CShape *shape, void *function, const Value *values,
                                                          Value results[RESULT_COUNT])
{
#define I(n) values[shape->sources[PLACE_INTEGERS + (n)]].bits
#define V(n) values[shape->sources[PLACE_VECTORS + (n)]].d
    uint64_t (*gives_integer)(uint64_t, ...) = (uint64_t(*)(uint64_t, ...))function;
    double (*gives_vector)(uint64_t, ...) = (double (*)(uint64_t, ...))function;
    if (LIKELY(shape->style == STYLE_INTEGERS))
        return (Value){.bits = gives_integer(I(0), I(1), I(2), I(3), I(4), I(5))};
    if (shape->style == STYLE_GIVES_VECTOR)
        return (Value){.d = gives_vector(I(0), I(1), I(2), I(3), I(4), I(5), V(0), V(1), V(2), V(3))};
    if (shape->style == STYLE_GIVES_INTEGER)
        return (Value){.bits = gives_integer(I(0), I(1), I(2), I(3), I(4), I(5), V(0), V(1), V(2), V(3))};
    c_call_any(function, values, shape->sources, shape->stack_words, results);
    return results[shape->result];
#undef I
#undef V
}
#endif
