#include "runtime/foreign/c_call.h"

#include <sys/param.h>

#include "runtime/foreign/c_convention.h"

void c_shape_set_result(CShape *shape, uint32_t result)
{
    shape->result = (uint8_t)result;
    shape->style = result == RESULT_VECTORS ? STYLE_GIVES_VECTOR : STYLE_INTEGERS;
}

void c_shape_put(CShape *shape, uint32_t place, uint32_t value_index)
{
    shape->sources[place] = (uint16_t)value_index;
    if (place >= PLACE_STACK)
        shape->stack_words = MAX(shape->stack_words, place - PLACE_STACK + 1);
    if (place < PLACE_INTEGERS + QUICK_INTEGERS || (place >= PLACE_TARGET && place <= PLACE_IGNORED))
        return;
    bool is_quick_vector = place >= PLACE_VECTORS && place < PLACE_VECTORS + QUICK_VECTORS;
    shape->style = is_quick_vector ? MAX(shape->style, STYLE_GIVES_INTEGER) : STYLE_ANY;
}

uint32_t c_next_place(CPlaces *taken, bool is_floating)
{
    if (is_floating && taken->vectors < VECTOR_ARGUMENTS)
        return PLACE_VECTORS + taken->vectors++;
    if (!is_floating && taken->integers < c_convention.integer_count)
        return PLACE_INTEGERS + taken->integers++;
    return PLACE_STACK + taken->stack_words++;
}
