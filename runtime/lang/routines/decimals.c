/* The decimal digits of integers, with no loop whose length depends on the number. */
#include "runtime/lang/routines/routines.h"

#define DECIMAL_DIGITS "jdk/internal/util/DecimalDigits"
#define ZEROS UINT64_C(0x3030303030303030)
enum { EIGHT_DIGITS = 100000000 };

static inline uint64_t magnitude_of(int64_t number)
{
    return number < 0 ? -(uint64_t)number : (uint64_t)number;
}

static uint64_t size_of_long(int64_t number)
{
#define FIVE_POWERS(first) (first), 10 * (first), 100 * (first), 1000 * (first), 10000 * (first)
    static const uint64_t powers[] = {FIVE_POWERS(1UL), FIVE_POWERS(100000UL), FIVE_POWERS(10000000000UL),
                                      FIVE_POWERS(1000000000000000UL)};
    uint64_t magnitude = magnitude_of(number) | 1;
    uint32_t digits = (uint32_t)(64 - __builtin_clzl(magnitude)) * 1233 >> 12; /* log10(2) is just above 1233 / 4096 */
    return digits + (magnitude >= powers[digits]) + (number < 0);
}

static uint64_t size_of_int(int32_t number)
{
    return size_of_long(number);
}

/* A byte for each digit, the first one lowest. Each step divides all lanes at once, by a multiplication. */
static inline uint64_t eight_digits(uint32_t number)
{
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t hundreds = fours * 10486 >> 20 & UINT64_C(0x7f0000007f);
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = twos * 103 >> 10 & UINT64_C(0x000f000f000f000f);
    return tens | (twos - tens * 10) << 8;
}

/* Writes the number so that it ends before `end`, and returns where it starts. Like the JDK's code, this trusts that
 * there is room. */
static uint64_t put_long(int64_t number, int32_t end, const Array *buffer)
{
    uint8_t *to = bytes_of(buffer) + end;
    uint64_t magnitude = magnitude_of(number);
    for (; magnitude >= EIGHT_DIGITS; magnitude /= EIGHT_DIGITS) {
        to -= 8;
        AT(Unaligned64, to) = eight_digits(magnitude % EIGHT_DIGITS) | ZEROS;
    }
    uint64_t digits = eight_digits((uint32_t)magnitude);
    size_t zeros = (size_t)__builtin_ctzl(digits | UINT64_C(1) << 56) / 8, count = 8 - zeros;
    uint64_t text = digits | ZEROS, trimmed = text >> 8 * zeros;
    to -= count;
    to[-(number < 0)] = '-'; /* if there is no sign, a digit replaces it */
    if (count >= 4) {
        AT(Unaligned32, to) = (uint32_t)trimmed;
        AT(Unaligned32, to + count - 4) = (uint32_t)(text >> 32);
    } else {
        to[0] = (uint8_t)trimmed;
        to[count / 2] = (uint8_t)(trimmed >> count / 2 * 8);
        to[count - 1] = (uint8_t)(text >> 56);
    }
    return int_result(to - (number < 0) - bytes_of(buffer));
}

static uint64_t put_int(int32_t number, int32_t end, const Array *buffer)
{
    return put_long(number, end, buffer);
}

const Routine decimal_routines[] = {
    {DECIMAL_DIGITS, "stringSize", "(I)I", COMPUTES(size_of_int)},
    {DECIMAL_DIGITS, "stringSize", "(J)I", COMPUTES(size_of_long)},
    {DECIMAL_DIGITS, "uncheckedGetCharsLatin1", "(II[B)I", FILLS(BYTE, put_int), .never_refuses = true},
    {DECIMAL_DIGITS, "uncheckedGetCharsLatin1", "(JI[B)I", FILLS(BYTE, put_long), .never_refuses = true},
    {0},
};
