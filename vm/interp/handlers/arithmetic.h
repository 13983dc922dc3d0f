/* Handlers that only compute on slots. */
#ifndef KILN_HANDLERS_ARITHMETIC_H
#define KILN_HANDLERS_ARITHMETIC_H
#include "vm/base/java_math.h"
#include "vm/interp/handlers/handler.h"

HANDLER(move, MOVE, NONE, VARIANT_PLAIN)
{
    A = B;
    return NEXT;
}

#define CONSTANT_HANDLER(name, op)                          \
    HANDLER(name, op, NONE, VARIANT_PLAIN)                  \
    {                                                       \
        A.bits = (uint32_t)X | (uint64_t)(uint32_t)Y << 32; \
        return NEXT;                                        \
    }
CONSTANT_HANDLER(constant, CONSTANT)
CONSTANT_HANDLER(load_number, LOAD_CONSTANT)

HANDLER(load_object, LOAD_CONSTANT, REF, VARIANT_PLAIN)
{
    A.ref = ref_decode(X);
    return NEXT;
}

#define COMPUTE(name, op, kind, variant, result) \
    HANDLER(name, op, kind, variant)             \
    {                                            \
        A = result;                              \
        return NEXT;                             \
    }

#define INTEGER_HANDLERS(type, kind, field, name, op, divides) \
    HANDLER(type##_##name, op, kind, VARIANT_PLAIN)            \
    {                                                          \
        SLOW_UNLESS(!(divides) || C.field);                    \
        A = type##_value(type##_##name(B.field, C.field));     \
        return NEXT;                                           \
    }                                                          \
    COMPUTE(type##_##name##_constant, op, kind, VARIANT_CONSTANT, type##_value(type##_##name(B.field, X)))
#define INTEGER_OPERATION(name, op, divides)         \
    INTEGER_HANDLERS(int, INT, i, name, op, divides) \
    INTEGER_HANDLERS(long, LONG, j, name, op, divides)

INTEGER_OPERATION(add, ADD, false)
INTEGER_OPERATION(sub, SUB, false)
INTEGER_OPERATION(mul, MUL, false)
INTEGER_OPERATION(div, DIV, true)
INTEGER_OPERATION(rem, REM, true)
INTEGER_OPERATION(and, AND, false)
INTEGER_OPERATION(or, OR, false)
INTEGER_OPERATION(xor, XOR, false)
INTEGER_OPERATION(shl, SHL, false)
INTEGER_OPERATION(shr, SHR, false)
INTEGER_OPERATION(ushr, USHR, false)
COMPUTE(int_neg, NEG, INT, VARIANT_PLAIN, int_value(int_sub(0, B.i)))
COMPUTE(long_neg, NEG, LONG, VARIANT_PLAIN, long_value(long_sub(0, B.j)))
COMPUTE(long_ordering, ORDERING, LONG, VARIANT_PLAIN, int_value(long_ordering(B.j, C.j)))

/* The remainder is a call of fmod, and so left to the slow path. */
#define FLOAT_HANDLERS(type, kind, field)                                                                    \
    COMPUTE(type##_add, ADD, kind, VARIANT_PLAIN, type##_value(B.field + C.field))                           \
    COMPUTE(type##_sub, SUB, kind, VARIANT_PLAIN, type##_value(B.field - C.field))                           \
    COMPUTE(type##_mul, MUL, kind, VARIANT_PLAIN, type##_value(B.field *C.field))                            \
    COMPUTE(type##_div, DIV, kind, VARIANT_PLAIN, type##_value(B.field / C.field))                           \
    COMPUTE(type##_neg, NEG, kind, VARIANT_PLAIN, type##_value(-B.field))                                    \
    COMPUTE(type##_ordering, ORDERING, kind, VARIANT_PLAIN, int_value(double_ordering(B.field, C.field, X))) \
    COMPUTE(type##_to_int, CONVERT, INT, KIND_##kind, int_value(int_from_double(B.field)))                   \
    COMPUTE(type##_to_long, CONVERT, LONG, KIND_##kind, long_value(long_from_double(B.field)))               \
    COMPUTE(int_to_##type, CONVERT, kind, KIND_INT, type##_value((type)B.i))                                 \
    COMPUTE(long_to_##type, CONVERT, kind, KIND_LONG, type##_value((type)B.j))
FLOAT_HANDLERS(float, FLOAT, f)
FLOAT_HANDLERS(double, DOUBLE, d)

COMPUTE(float_to_double, CONVERT, DOUBLE, KIND_FLOAT, double_value(B.f))
COMPUTE(double_to_float, CONVERT, FLOAT, KIND_DOUBLE, float_value((float)B.d))
COMPUTE(int_to_long, CONVERT, LONG, KIND_INT, long_value(B.i))
COMPUTE(long_to_int, CONVERT, INT, KIND_LONG, int_value(B.i))
COMPUTE(int_to_byte, CONVERT, BYTE, KIND_INT, int_value((int8_t)B.i))
COMPUTE(int_to_char, CONVERT, CHAR, KIND_INT, int_value((uint16_t)B.i))
COMPUTE(int_to_short, CONVERT, SHORT, KIND_INT, int_value((int16_t)B.i))
#endif
