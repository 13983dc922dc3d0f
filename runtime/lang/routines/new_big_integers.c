/* The operations of BigInteger that make their own results: sums, and products by an int or of two long numbers. */
#include <stdlib.h>

#include "runtime/lang/routines/allocation.h"
#include "runtime/lang/routines/limbs.h"
#include "vm/heap/copy.h"

/* Of an operand. The JDK splits longer factors, and comes back with the parts. */
enum { MAX_INTS = MAX_ROUTINE_BYTES / sizeof(uint32_t), MAX_FACTOR_INTS = 1 << 16 };

static const Class *_Atomic big_integer;
static _Atomic uint32_t sign_offset, magnitude_offset;

static bool find_fields(const Method *method)
{
    big_integer = method->owner;
    sign_offset = offset_of_field(method->owner, SYM("signum"));
    magnitude_offset = offset_of_field(method->owner, SYM("mag"));
    return sign_offset && magnitude_offset;
}

static bool find_fields_and_gmp(const Method *method)
{
    return find_fields(method) && open_gmp(method);
}

static uint64_t new_big_integer(Thread *t, const Array *magnitude, int32_t sign)
{
    Object *number = magnitude ? new_instance(t, big_integer) : NULL;
    if (number) {
        OBJECT_FIELD(int32_t, number, sign_offset) = sign;
        OBJECT_FIELD(Ref, number, magnitude_offset) = ref_encode(&magnitude->object); /* young, so it needs no card */
    }
    return published(number);
}

/* z = x + y or x - y, with their lowest ints aligned; x is not the shorter. A lane's carry seldom depends on the carry
 * into it, and while none does, four are worked out at once. */
ALWAYS_INLINE void combine(uint32_t *z, const Array *longer, const Array *shorter, bool subtracts)
{
    long extra = longer->length - shorter->length, left = shorter->length;
    const uint32_t *x = ints_of(longer) + extra, *y = ints_of(shorter);
    int64_t carry = 0; /* or the negated borrow */
    for (z += extra; left;) {
        Ints4 earlier = {carry ? UINT32_MAX : 0};
        for (; left >= 4; left -= 4) {
            Ints4 a = AT(Ints4, x + left - 4), b = AT(Ints4, y + left - 4), r = subtracts ? a - b : a + b;
            if (lane_bits((Bytes16)(r == (subtracts ? 0 : UINT32_MAX))))
                break;
            Ints4 out = (Ints4)(subtracts ? a < b : r < a), in = __builtin_shufflevector(out, earlier, 1, 2, 3, 4);
            AT(Ints4, z + left - 4) = subtracts ? r + in : r - in;
            earlier = out;
        }
        carry = subtracts ? (int32_t)earlier[0] : -(int32_t)earlier[0];
        for (long end = left > 4 ? left - 4 : 0; left > end; carry >>= 32) {
            left--;
            carry += subtracts ? (int64_t)x[left] - y[left] : (int64_t)x[left] + y[left];
            z[left] = (uint32_t)carry;
        }
    }
    for (; carry && left > -extra; carry >>= 32) {
        left--;
        carry += x[left];
        z[left] = (uint32_t)carry;
    }
    if (left > -extra)
        copy_narrow(z - extra, x - extra, (size_t)(extra + left) * sizeof *z);
}

/* The highest ints nearly always decide it. */
static bool sum_is_longer(const Array *x, const Array *y)
{
    uint64_t sum = UINT32_MAX;
    for (long i = 0, extra = x->length - y->length; i < x->length && sum == UINT32_MAX; i++)
        sum = (uint64_t)ints_of(x)[i] + (i < extra ? 0 : ints_of(y)[i - extra]);
    return sum > UINT32_MAX;
}

static uint64_t add(const Array *x, const Array *y)
{
    if (x && y && x->length < y->length)
        return add(y, x);
    if (!x || !y || !x->length || x->length > MAX_INTS)
        return REFUSED;
    bool is_longer = sum_is_longer(x, y);
    Array *z = new_array(thread_current(), object_class(&x->object), x->length + is_longer);
    if (z) {
        ints_of(z)[0] = 1;
        combine(ints_of(z) + is_longer, x, y, false);
    }
    return published(z);
}

static uint64_t subtract(const Array *x, const Array *y)
{
    if (!x || !y || x->length < y->length || x->length > MAX_INTS)
        return REFUSED;
    Array *z = new_array(thread_current(), object_class(&x->object), x->length);
    if (z)
        combine(ints_of(z), x, y, true);
    return published(z);
}

static uint64_t multiply_by_int(const Array *x, uint32_t factor, int32_t sign)
{
    if (!x || !x->length || x->length > MAX_INTS || !factor)
        return REFUSED;
    /* The two highest ints tell the product's length, but for a rare carry from below. */
    long left = x->length;
    TwoLimbs top = (TwoLimbs)(left > 1 ? load_limb(ints_of(x)) : (Limb)ints_of(x)[0] << 32) * factor;
    bool is_longer = top >> 64;
    if (!is_longer && (top + factor) >> 64)
        return REFUSED;
    Thread *t = thread_current();
    Array *product = new_array(t, object_class(&x->object), x->length + is_longer);
    if (!product)
        return REFUSED;
    uint32_t *z = ints_of(product) + is_longer;
    Limb carry = 0, low;
#pragma GCC unroll 2
    for (; left >= 2; left -= 2) {
        TwoLimbs part = (TwoLimbs)load_limb(ints_of(x) + left - 2) * factor;
        carry = (Limb)(part >> 64) + __builtin_add_overflow((Limb)part, carry, &low);
        store_limb(z + left - 2, low);
    }
    if (left) {
        carry += (Limb)ints_of(x)[0] * factor;
        z[0] = (uint32_t)carry;
        carry >>= 32;
    }
    if (is_longer)
        z[-1] = (uint32_t)carry;
    return new_big_integer(t, product, sign);
}

static uint64_t multiply(const Object *a, const Object *b)
{
    const Array *x = (const Array *)object_get_ref(a, magnitude_offset),
                *y = (const Array *)object_get_ref(b, magnitude_offset);
    if (x->length < y->length)
        return multiply(b, a);
    long count = (long)x->length + y->length;
    Limb *first = y->length && x->length <= MAX_FACTOR_INTS ? malloc((size_t)(count + 2) * sizeof(Limb)) : NULL;
    if (!first)
        return REFUSED;
    long first_count = read_limbs(first, ints_of(x), x->length);
    Limb *second = first + first_count, *product = second + (y->length + 1) / 2;
    if (x == y)
        mpn.sqr(product, first, first_count);
    else
        mpn.mul(product, first, first_count, second, read_limbs(second, ints_of(y), y->length));
    count -= !((const uint32_t *)product)[count - 1];
    Thread *t = thread_current();
    Array *z = new_array(t, object_class(&x->object), (int32_t)count);
    if (z)
        reverse_ints(ints_of(z), product, count);
    free(first);
    return new_big_integer(t, z, OBJECT_FIELD(int32_t, a, sign_offset) * OBJECT_FIELD(int32_t, b, sign_offset));
}

static uint64_t square(const Object *a)
{
    return multiply(a, a);
}

const Routine new_big_integer_routines[] = {
    {BIG_INTEGER, "add", "([I[I)[I", ALLOCATES(add)},
    {BIG_INTEGER, "subtract", "([I[I)[I", ALLOCATES(subtract)},
    {BIG_INTEGER, "multiplyByInt", "([III)L" BIG_INTEGER ";", ALLOCATES(multiply_by_int), .prepare = find_fields},
    {BIG_INTEGER, "multiplyKaratsuba", NULL, ALLOCATES(multiply), .prepare = find_fields_and_gmp},
    {BIG_INTEGER, "multiplyToomCook3", NULL, ALLOCATES(multiply), .prepare = find_fields_and_gmp},
    {BIG_INTEGER, "squareKaratsuba", NULL, ALLOCATES(square), .prepare = find_fields_and_gmp},
    {BIG_INTEGER, "squareToomCook3", NULL, ALLOCATES(square), .prepare = find_fields_and_gmp},
    {0},
};
