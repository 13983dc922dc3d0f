/* The inner loops of BigInteger, which write into arrays that the JDK has made. */
#include <string.h>
#include <sys/param.h>

#include "runtime/lang/routines/limbs.h"
#include "vm/base/library.h"

enum { MAX_LIMBS = 256 }; /* of an operand on the stack: BigInteger splits products and moduli before they get longer */

Mpn mpn;

bool open_gmp(UNUSED const Method *method)
{
    static const Import imports[] = {{"__gmpn_mul", &mpn.mul},
                                     {"__gmpn_sqr", &mpn.sqr},
                                     {"__gmpn_addmul_1", &mpn.addmul_1},
                                     {"__gmpn_add_n", &mpn.add_n},
                                     {"__gmpn_sub_n", &mpn.sub_n},
                                     {"__gmpn_add", &mpn.add},
                                     {0}};
    static Library gmp = {.soname = "libgmp.so.10", .imports = imports};
    return library_open(&gmp);
}

/* The longer factor is taken in pieces, from the lowest up. */
static uint64_t multiply(const Array *x, int32_t x_count, const Array *y, int32_t y_count, const Array *z)
{
    if (x_count < y_count)
        return multiply(y, y_count, x, x_count, z);
    if (y_count < 1 || y_count > 2 * MAX_LIMBS || (int64_t)x_count * y_count > MAX_ROUTINE_BYTES || z == x || z == y ||
        !has_range(x, 0, x_count) || !has_range(y, 0, y_count) || !has_range(z, 0, x_count + y_count))
        return REFUSED;
    Limb a[MAX_LIMBS], b[MAX_LIMBS], product[2 * MAX_LIMBS], carried[MAX_LIMBS];
    long b_count = read_limbs(b, ints_of(y), y_count);
    for (long left = x_count;;) {
        long taken = MIN(left, 2 * MAX_LIMBS), a_count = read_limbs(a, ints_of(x) + left - taken, taken);
        if (a_count >= b_count)
            mpn.mul(product, a, a_count, b, b_count);
        else
            mpn.mul(product, b, b_count, a, a_count);
        if (left < x_count)
            mpn.add(product, product, a_count + b_count, carried, b_count);
        left -= taken;
        if (!left) {
            reverse_ints(ints_of(z), product, taken + y_count);
            return (uintptr_t)z;
        }
        reverse_ints(ints_of(z) + left + y_count, product, taken);
        memcpy(carried, product + a_count, (size_t)b_count * sizeof(Limb));
    }
}

static uint64_t square(const Array *x, int32_t count, const Array *z, int32_t z_count)
{
    if (count < 1 || count > 2 * MAX_LIMBS || z_count != 2 * count || !has_range(x, 0, count) ||
        !has_range(z, 0, z_count))
        return REFUSED;
    Limb a[MAX_LIMBS], product[2 * MAX_LIMBS];
    mpn.sqr(product, a, read_limbs(a, ints_of(x), count));
    reverse_ints(ints_of(z), product, z_count);
    return (uintptr_t)z;
}

/* x * y / 2^(32 * count) modulo n, into the start of z. `inverse` is -1 / n modulo 2^64, and x and y are below n. */
static uint64_t montgomery_multiply(const Array *x, const Array *y, const Array *n, int32_t count, Limb inverse,
                                    const Array *z)
{
    if (count < 2 || count % 2 || count > 2 * MAX_LIMBS || !has_range(x, 0, count) || !has_range(y, 0, count) ||
        !has_range(n, 0, count) || !has_range(z, 0, count))
        return REFUSED;
    Limb a[MAX_LIMBS], b[MAX_LIMBS], product[2 * MAX_LIMBS];
    long limbs = read_limbs(a, ints_of(x), count);
    if (x == y)
        mpn.sqr(product, a, limbs);
    else
        mpn.mul(product, a, limbs, b, read_limbs(b, ints_of(y), count));
    read_limbs(b, ints_of(n), count);
    for (long i = 0; i < limbs; i++) /* each step clears a limb, which then keeps that step's carry */
        product[i] = mpn.addmul_1(product + i, b, limbs, product[i] * inverse);
    Limb carry = mpn.add_n(a, product + limbs, product, limbs);
    bool is_below_n = mpn.sub_n(product, a, b, limbs) > carry;
    reverse_ints(ints_of(z), is_below_n ? a : product, count);
    return (uintptr_t)z;
}

static uint64_t montgomery_square(const Array *x, const Array *n, int32_t count, Limb inverse, const Array *z)
{
    return montgomery_multiply(x, x, n, count, inverse, z);
}

/* Adds a * factor to as many ints at `sum`, or subtracts it, and returns what is carried or borrowed. */
ALWAYS_INLINE uint64_t accumulate(uint32_t *sum, const uint32_t *a, long count, uint32_t factor, bool subtracts)
{
    Limb carry = 0, result;
    for (; count >= 2; count -= 2) {
        TwoLimbs product = (TwoLimbs)load_limb(a + count - 2) * factor;
        Limb before = load_limb(sum + count - 2), high = (Limb)(product >> 64);
        high += subtracts ? __builtin_sub_overflow(before, (Limb)product, &result)
                          : __builtin_add_overflow(before, (Limb)product, &result);
        carry = high + (subtracts ? __builtin_sub_overflow(result, carry, &result)
                                  : __builtin_add_overflow(result, carry, &result));
        store_limb(sum + count - 2, result);
    }
    if (!count)
        return carry;
    Limb product = (Limb)a[0] * factor + carry;
    result = subtracts ? sum[0] - product : sum[0] + product;
    sum[0] = (uint32_t)result;
    return int_result(subtracts ? -(int64_t)(result >> 32) : (int64_t)(result >> 32));
}

static uint64_t multiply_add(const Array *sum, const Array *a, int32_t below, int32_t count, uint32_t factor)
{
    if (sum == a || !has_range(a, 0, count) || !has_range(sum, below, count))
        return REFUSED;
    return accumulate(ints_of(sum) + sum->length - below - count, ints_of(a), count, factor, false);
}

/* One step of a long division, on the ints after index `before`. */
static uint64_t multiply_subtract(UNUSED const Object *owner, const Array *rest, const Array *divisor, uint32_t factor,
                                  int32_t count, int32_t before)
{
    if (rest == divisor || !has_range(divisor, 0, count) || !has_range(rest, before, (int64_t)count + 1))
        return REFUSED;
    return accumulate(ints_of(rest) + before + 1, ints_of(divisor), count, factor, true);
}

/* to[i] = the upper half of from[i]:from[i + 1] << bits. In place, `to` is `from` going up, or `from` + 1 going down.
 */
FOR_THIS_CPU static void funnel(uint32_t *to, const uint32_t *from, long count, int bits, bool goes_down)
{
    typedef uint32_t Ints8 __attribute__((vector_size(32), aligned(1)));
    long done = 0;
    for (; count - done >= 8; done += 8) {
        long at = goes_down ? count - 8 - done : done;
        AT(Ints8, to + at) = AT(Ints8, from + at) << bits | AT(Ints8, from + at + 1) >> (32 - bits);
    }
    for (; done < count; done++) {
        long at = goes_down ? count - 1 - done : done;
        to[at] = from[at] << bits | from[at + 1] >> (32 - bits);
    }
}

ALWAYS_INLINE uint64_t shift(const Array *to, const Array *from, int32_t index, int64_t bits, int32_t count,
                             bool goes_down)
{
    if (bits < 1 || bits > 31 || (to == from && index != goes_down) || index > 1 || !has_range(to, index, count) ||
        !has_range(from, 1, count))
        return REFUSED;
    funnel(ints_of(to) + index, ints_of(from), count, (int)bits, goes_down);
    return 0;
}

static uint64_t shift_left(const Array *to, const Array *from, int32_t index, int32_t bits, int32_t count)
{
    return shift(to, from, index, bits, count, false);
}

static uint64_t shift_right(const Array *to, const Array *from, int32_t index, int32_t bits, int32_t count)
{
    return shift(to, from, index, 32 - (int64_t)bits, count, true);
}

const Routine big_integer_routines[] = {
    {BIG_INTEGER, "implMultiplyToLen", "([II[II[I)[I", FILLS(INT, multiply), .prepare = open_gmp},
    {BIG_INTEGER, "implSquareToLen", "([II[II)[I", FILLS(INT, square), .prepare = open_gmp},
    {BIG_INTEGER, "implMontgomeryMultiply", "([I[I[IIJ[I)[I", FILLS(INT, montgomery_multiply), .prepare = open_gmp},
    {BIG_INTEGER, "implMontgomerySquare", "([I[IIJ[I)[I", FILLS(INT, montgomery_square), .prepare = open_gmp},
    {BIG_INTEGER, "implMulAdd", "([I[IIII)I", FILLS(INT, multiply_add)},
    {BIG_INTEGER, "shiftLeftImplWorker", "([I[IIII)V", FILLS(INT, shift_left)},
    {BIG_INTEGER, "shiftRightImplWorker", "([I[IIII)V", FILLS(INT, shift_right)},
    {"java/math/MutableBigInteger", "mulsub", "([I[IIII)I", FILLS(INT, multiply_subtract)},
    {0},
};
