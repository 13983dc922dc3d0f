/* Parsing and printing the doubles that people write. Those with long digits or far exponents are left to the JDK. */
#include "runtime/lang/routines/floating.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/lang/routines/allocation.h"
#include "runtime/lang/routines/fields.h"

const double powers_of_ten[MAX_EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

typedef struct {
    uint64_t digits;
    int exponent;
    bool is_negative;
} Decimal;

enum { MAX_PARSED_BYTES = 64 };

/* Returns where the digits end, or where one more could overflow. */
static inline const uint8_t *read_digits(const uint8_t *at, const uint8_t *end, uint64_t *number)
{
    for (; at < end && (uint8_t)(*at - '0') < 10 && *number < UINT64_MAX / 10 - 1; at++)
        *number = *number * 10 + (*at - '0');
    return at;
}

static inline const uint8_t *read_sign(const uint8_t *at, const uint8_t *end, bool *is_negative)
{
    *is_negative = at < end && *at == '-';
    return at + (*is_negative || (at < end && *at == '+'));
}

/* Takes a sign, digits with a point, and an exponent; no spaces, suffix or name. */
ALWAYS_INLINE bool read_decimal(const Object *string, Decimal *decimal)
{
    const Array *text = latin1_value(string);
    if (!text || text->length > MAX_PARSED_BYTES)
        return false;
    *decimal = (Decimal){0};
    const uint8_t *end = bytes_of(text) + text->length, *start = read_sign(bytes_of(text), end, &decimal->is_negative);
    const uint8_t *at = read_digits(start, end, &decimal->digits);
    bool has_digit = at > start;
    if (at < end && *at == '.') {
        start = at + 1;
        at = read_digits(start, end, &decimal->digits);
        decimal->exponent = (int)(start - at);
        has_digit |= at > start;
    }
    if (at < end && (*at | 0x20) == 'e') {
        uint64_t exponent = 0;
        bool is_negative;
        start = read_sign(at + 1, end, &is_negative);
        at = read_digits(start, end, &exponent);
        if (at == start || exponent > MAX_PARSED_BYTES)
            return false;
        decimal->exponent += is_negative ? -(int)exponent : (int)exponent;
    }
    return has_digit && at == end;
}

/* For digits that no double holds. Ten is five times two, and the power of five fits in a word. A quotient has bits to
 * spare, the lowest of which says whether there is a remainder, so that its conversion is the only rounding. */
static double scale_exactly(uint64_t digits, int exponent)
{
    uint64_t fives = 1;
    for (int i = abs(exponent); i > 0; i--)
        fives *= 5;
    if (exponent >= 0)
        return ldexp((double)((unsigned __int128)digits * fives), exponent);
    int up = __builtin_clzl(digits) + 63, divisor_up = __builtin_clzl(fives);
    unsigned __int128 dividend = (unsigned __int128)digits << up;
    uint64_t divisor = fives << divisor_up, quotient = (uint64_t)(dividend / divisor);
    quotient |= (unsigned __int128)quotient * divisor != dividend;
    return ldexp((double)quotient, exponent - up + divisor_up);
}

static uint64_t parse_double(const Object *string)
{
    enum { MAX_POWER_OF_FIVE = 27 };
    Decimal d;
    if (!read_decimal(string, &d) || abs(d.exponent) > MAX_POWER_OF_FIVE)
        return REFUSED;
    double value = (double)d.digits;
    if (d.digits < UINT64_C(1) << 53 && abs(d.exponent) <= MAX_EXACT_POWER)
        value = d.exponent < 0 ? value / powers_of_ten[-d.exponent] : value * powers_of_ten[d.exponent];
    else if (d.digits)
        value = scale_exactly(d.digits, d.exponent);
    return (Value){.d = d.is_negative ? -value : value}.bits;
}

static uint64_t parse_float(const Object *string)
{
    enum { MAX_EXACT_FLOAT_POWER = 10 };
    Decimal d;
    if (!read_decimal(string, &d) || d.digits >= 1 << 24 || abs(d.exponent) > MAX_EXACT_FLOAT_POWER)
        return REFUSED;
    float power = (float)powers_of_ten[abs(d.exponent)];
    float value = d.exponent < 0 ? (float)d.digits / power : (float)d.digits * power;
    return int_result((Value){.f = d.is_negative ? -value : value}.i);
}

/* Room for the longest text, and for what copy_into_new reads after it. */
enum { MAX_TEXT_BYTES = 24, BUFFER_BYTES = MAX_TEXT_BYTES + sizeof(Bytes32) };

/* Double.toString has no exponent in this range, and gives the shortest decimal that rounds to the number. If one of 15
 * digits does, it is the only one, and has the shortest's digits and then zeros. Returns where the text starts, or
 * NULL.
 */
ALWAYS_INLINE uint8_t *put_double(uint8_t *end, double number)
{
    double magnitude = fabs(number);
    if (!(magnitude >= 1e-3 && magnitude < 1e7))
        return NULL;
    uint32_t whole = (uint32_t)magnitude;
    int places = UNIQUE_DIGITS;
    for (int i = 0; i < 7; i++)
        places -= magnitude >= powers_of_ten[i];
    int64_t scale = (int64_t)powers_of_ten[places], digits = (int64_t)(magnitude * (double)scale + 0.5);
    if ((double)digits / (double)scale != magnitude)
        return NULL;
    uint64_t fraction = (uint64_t)(digits - whole * scale);
#define DROP_ZEROS(count, power)                       \
    if (places > (count) && fraction % (power) == 0) { \
        fraction /= (power);                           \
        places -= (count);                             \
    }
    DROP_ZEROS(8, 100000000)
    DROP_ZEROS(4, 10000)
    DROP_ZEROS(2, 100)
    DROP_ZEROS(1, 10)
    uint8_t *start = put_digits(end, fraction, places);
    *--start = '.';
    start = put_digits(start, whole, 1);
    if (number < 0)
        *--start = '-';
    return start;
}

static uint64_t double_to_string(uint64_t bits)
{
    uint8_t buffer[BUFFER_BYTES], *end = buffer + MAX_TEXT_BYTES, *start = put_double(end, (Value){bits}.d);
    return start ? published(new_latin1_string(thread_current(), start, (int32_t)(end - start))) : REFUSED;
}

/* For StringBuilder. Returns the index after the text. */
static uint64_t append_double(const Object *printer, const Array *target, int32_t index, uint64_t bits)
{
    uint8_t buffer[MAX_TEXT_BYTES], *end = buffer + MAX_TEXT_BYTES, *start = put_double(end, (Value){bits}.d);
    if (!start || !READ_FIELD(uint8_t, "jdk/internal/math/ToDecimal", "latin1", printer) ||
        !has_range(target, index, end - start))
        return REFUSED;
    copy_narrow(bytes_of(target) + index, start, (size_t)(end - start));
    return int_result(index + (end - start));
}

#define TO_DECIMAL "jdk/internal/math/DoubleToDecimal"
#define FROM_DECIMAL "jdk/internal/math/FloatingDecimal"

const Routine floating_routines[] = {
    {FROM_DECIMAL, "parseDouble", "(Ljava/lang/String;)D", SCANS(parse_double), .is_partial = true},
    {FROM_DECIMAL, "parseFloat", "(Ljava/lang/String;)F", SCANS(parse_float), .is_partial = true},
    {TO_DECIMAL, "toString", "(D)Ljava/lang/String;", ALLOCATES(double_to_string)},
    {TO_DECIMAL, "putDecimal", "([BID)I", FILLS(BYTE, append_double), .is_partial = true},
    {0},
};
