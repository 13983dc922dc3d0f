/* Printing and parsing decimal integers, several digits at a time. */
#include "runtime/lang/routines/routines.h"

#define DECIMAL_DIGITS "jdk/internal/util/DecimalDigits"

ALWAYS_INLINE uint64_t size_of(int64_t number)
{
#define FIVE_POWERS(first) (first), 10 * (first), 100 * (first), 1000 * (first), 10000 * (first)
    static const uint64_t powers[] = {FIVE_POWERS(1UL), FIVE_POWERS(100000UL), FIVE_POWERS(10000000000UL),
                                      FIVE_POWERS(1000000000000000UL)};
    uint64_t magnitude = magnitude_of(number) | 1;
    uint32_t digits = (uint32_t)(64 - __builtin_clzl(magnitude)) * 1233 >> 12; /* log10(2) is just above 1233 / 4096 */
    return digits + (magnitude >= powers[digits]) + (number < 0);
}

FOR_THIS_CPU static uint64_t size_of_int(int32_t number)
{
    return size_of(number);
}

FOR_THIS_CPU static uint64_t size_of_long(int64_t number)
{
    return size_of(number);
}

/* Of a number below 10,000; the first digit is the lowest byte. */
static inline uint32_t four_digits(uint32_t number)
{
#define TEN_PAIRS(d) d "0" d "1" d "2" d "3" d "4" d "5" d "6" d "7" d "8" d "9"
#define FIFTY_PAIRS(a, b, c, d, e) TEN_PAIRS(#a) TEN_PAIRS(#b) TEN_PAIRS(#c) TEN_PAIRS(#d) TEN_PAIRS(#e)
    static const char text[] = FIFTY_PAIRS(0, 1, 2, 3, 4) FIFTY_PAIRS(5, 6, 7, 8, 9);
    const Unaligned16 *pairs = (const Unaligned16 *)text;
    return pairs[number / 100] | (uint32_t)pairs[number % 100] << 16;
}

/* Writes the number so that it ends before `end`, and returns where it starts. Like the JDK's code, this trusts that
 * there is room. */
ALWAYS_INLINE uint64_t put(int64_t number, int32_t end, const Array *buffer)
{
    uint8_t *to = bytes_of(buffer) + end;
    uint64_t magnitude = magnitude_of(number);
    for (; magnitude >= 10000; magnitude /= 10000) {
        to -= 4;
        AT(Unaligned32, to) = four_digits(magnitude % 10000);
    }
    /* With no branch: a leading zero, or a sign that is not wanted, goes where a later digit replaces it. */
    uint32_t digits = four_digits((uint32_t)magnitude);
    ptrdiff_t of_two = 1 + (magnitude >= 10), of_three = of_two + (magnitude >= 100),
              of_four = of_three + (magnitude >= 1000);
    uint8_t *start = to - of_four - (number < 0);
    *start = '-';
    to[-of_four] = (uint8_t)digits;
    to[-of_three] = (uint8_t)(digits >> 8);
    to[-of_two] = (uint8_t)(digits >> 16);
    to[-1] = (uint8_t)(digits >> 24);
    return int_result(start - bytes_of(buffer));
}

static uint64_t put_int(int32_t number, int32_t end, const Array *buffer)
{
    return put(number, end, buffer);
}

static uint64_t put_long(int64_t number, int32_t end, const Array *buffer)
{
    return put(number, end, buffer);
}

/* The first digit is the lowest byte. Each step joins all pairs of neighbours at once. */
static inline uint64_t value_of_eight(uint64_t digits)
{
    uint64_t twos = digits * (10 << 8 | 1) >> 8 & UINT64_C(0x00ff00ff00ff00ff);
    uint64_t fours = twos * (100 << 16 | 1) >> 16 & UINT64_C(0x0000ffff0000ffff);
    return fours * (UINT64_C(10000) << 32 | 1) >> 32;
}

/* Takes a sign and ASCII digits, and leaves anything else to the JDK, valid or not. So it does a result of -1L. */
ALWAYS_INLINE uint64_t parse(const Object *string, uint64_t most)
{
    enum { MAX_DIGITS = 19 }; /* these cannot overflow */
    const uint64_t ones = UINT64_MAX / 0xff;
    const Array *text = latin1_value(string);
    if (!text)
        return REFUSED;
    const uint8_t *at = bytes_of(text), *end = at + text->length;
    bool is_negative = *at == '-'; /* or padding */
    at += is_negative | (*at == '+');
    size_t count = (size_t)(end - at), odd = (count - 1) % 8 + 1;
    if (count - 1 >= MAX_DIGITS)
        return REFUSED;
    at += odd;
    uint64_t digits = (AT(Unaligned64, at - 8) ^ '0' * ones) & UINT64_MAX << (64 - 8 * odd), value = 0, strays = 0;
    for (;; at += 8) {
        strays |= digits | (digits + (0x80 - 10) * ones);
        value = value * 100000000 + value_of_eight(digits);
        if (at == end)
            break;
        digits = AT(Unaligned64, at) ^ '0' * ones;
    }
    if (strays & 0x80 * ones || value > most + is_negative)
        return REFUSED;
    return (is_negative ? -value : value) & (2 * most + 1);
}

static uint64_t parse_int(const Object *string)
{
    return parse(string, INT32_MAX);
}

static uint64_t parse_long(const Object *string)
{
    return parse(string, INT64_MAX);
}

const Routine decimal_routines[] = {
    {DECIMAL_DIGITS, "stringSize", "(I)I", COMPUTES(size_of_int)},
    {DECIMAL_DIGITS, "stringSize", "(J)I", COMPUTES(size_of_long)},
    {DECIMAL_DIGITS, "uncheckedGetCharsLatin1", "(II[B)I", FILLS(BYTE, put_int), .never_refuses = true},
    {DECIMAL_DIGITS, "uncheckedGetCharsLatin1", "(JI[B)I", FILLS(BYTE, put_long), .never_refuses = true},
    {"java/lang/Integer", "parseInt", "(Ljava/lang/String;)I", SCANS(parse_int)},
    {"java/lang/Long", "parseLong", "(Ljava/lang/String;)J", SCANS(parse_long)},
    {0},
};
