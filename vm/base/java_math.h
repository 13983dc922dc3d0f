/* Java's arithmetic where C's is undefined or different (JVMS 2.11.3). The interpreter and the folder share it. */
#ifndef KILN_JAVA_MATH_H
#define KILN_JAVA_MATH_H
#include <stdint.h>

#define DEFINE_INTEGER_MATH(name, Signed, Unsigned, least, most)                                                     \
    static inline Signed name##_add(Signed a, Signed b)                                                              \
    {                                                                                                                \
        return (Signed)((Unsigned)a + (Unsigned)b);                                                                  \
    }                                                                                                                \
    static inline Signed name##_sub(Signed a, Signed b)                                                              \
    {                                                                                                                \
        return (Signed)((Unsigned)a - (Unsigned)b);                                                                  \
    }                                                                                                                \
    static inline Signed name##_mul(Signed a, Signed b)                                                              \
    {                                                                                                                \
        return (Signed)((Unsigned)a * (Unsigned)b);                                                                  \
    }                                                                                                                \
    static inline Signed name##_div(Signed a, Signed b)                                                              \
    {                                                                                                                \
        return b == -1 ? name##_sub(0, a) : a / b;                                                                   \
    }                                                                                                                \
    static inline Signed name##_rem(Signed a, Signed b)                                                              \
    {                                                                                                                \
        return b == -1 ? 0 : a % b;                                                                                  \
    }                                                                                                                \
    static inline Signed name##_and(Signed a, Signed b)                                                              \
    {                                                                                                                \
        return a & b;                                                                                                \
    }                                                                                                                \
    static inline Signed name##_or(Signed a, Signed b)                                                               \
    {                                                                                                                \
        return a | b;                                                                                                \
    }                                                                                                                \
    static inline Signed name##_xor(Signed a, Signed b)                                                              \
    {                                                                                                                \
        return a ^ b;                                                                                                \
    }                                                                                                                \
    static inline Signed name##_shl(Signed a, Signed b)                                                              \
    {                                                                                                                \
        return (Signed)((Unsigned)a << (b & (sizeof a * 8 - 1)));                                                    \
    }                                                                                                                \
    static inline Signed name##_shr(Signed a, Signed b)                                                              \
    {                                                                                                                \
        return a >> (b & (sizeof a * 8 - 1));                                                                        \
    }                                                                                                                \
    static inline Signed name##_ushr(Signed a, Signed b)                                                             \
    {                                                                                                                \
        return (Signed)((Unsigned)a >> (b & (sizeof a * 8 - 1)));                                                    \
    }                                                                                                                \
    /* Floats too, as each is exactly a double. */                                                                   \
    static inline Signed name##_from_double(double a)                                                                \
    {                                                                                                                \
        return __builtin_isnan(a) ? 0 : a <= (double)(least) ? (least) : a >= -(double)(least) ? (most) : (Signed)a; \
    }

DEFINE_INTEGER_MATH(int, int32_t, uint32_t, INT32_MIN, INT32_MAX)
DEFINE_INTEGER_MATH(long, int64_t, uint64_t, INT64_MIN, INT64_MAX)

/* Floats too. fmod goes a bit at a time; but a quotient that fits in a mantissa is at most 1 too great, and the rest is
 * exact. */
static inline double double_rem(double a, double b)
{
    double x = __builtin_fabs(a), y = __builtin_fabs(b), quotient = x / y;
    if (x < y)
        return a;
    if (!(quotient < 0x1p53))
        return __builtin_fmod(a, b);
    double rest = __builtin_fma(-(double)(int64_t)quotient, y, x);
    return __builtin_copysign(rest < 0 ? rest + y : rest, a);
}

static inline int32_t long_ordering(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static inline int32_t double_ordering(double a, double b, int32_t if_unordered)
{
    return a > b ? 1 : a < b ? -1 : a == b ? 0 : if_unordered;
}
#endif
