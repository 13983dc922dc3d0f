/* String.format for Latin-1 text, strings and boxes, with the conversions s, c, d, x, X, f, n and %, a width, a
 * precision and the flags -, 0 and comma. Anything else, and so any mistake, is left to the JDK. */
#include <math.h>
#include <string.h>

#include "runtime/lang/routines/allocation.h"
#include "runtime/lang/routines/fields.h"
#include "runtime/lang/routines/floating.h"

enum { MAX_RESULT_BYTES = 2048, MAX_NUMBER_BYTES = 48, ABSENT = -1 };
enum { LEFT_JUSTIFIED = 1 << 0, ZERO_PADDED = 1 << 1, GROUPED = 1 << 2 };

typedef struct {
    uint32_t flags;
    int32_t width, precision; /* or ABSENT */
    uint8_t conversion;
} Specifier;

typedef struct {
    const Object *locale;
    int32_t length;
    uint8_t text[MAX_RESULT_BYTES + sizeof(Bytes32)]; /* copy_into_new reads on */
} Output;

#define LOCALE "java/util/Locale"
#define SYMBOLS "java/text/DecimalFormatSymbols"

/* The kind of a box and its value, an integer's as a long; KIND_NONE for any other object. */
static Kind unbox(const Object *object, Value *value)
{
    static LazyField boxes[] = {{"java/lang/Integer", "value", NULL}, {"java/lang/Long", "value", NULL},
                                {"java/lang/Double", "value", NULL},  {"java/lang/Float", "value", NULL},
                                {"java/lang/Byte", "value", NULL},    {"java/lang/Character", "value", NULL},
                                {"java/lang/Short", "value", NULL}};
    for (LazyField *box = boxes; object && box < boxes + COUNT_OF(boxes); box++) {
        const Field *field = find_field(box);
        if (!field || field->owner != object_class(object))
            continue;
        const char *place = (const char *)object + field->offset;
        value->j = kind_is_wide(field->kind)                              ? AT(const int64_t, place)
                   : field->kind == KIND_INT || field->kind == KIND_FLOAT ? AT(const int32_t, place)
                                                                          : value_load(place, field->kind).i;
        return field->kind;
    }
    return KIND_NONE;
}

static bool is_integer(Kind kind)
{
    return kind == KIND_BYTE || kind == KIND_SHORT || kind == KIND_INT || kind == KIND_LONG;
}

/* The locale's decimal separator, if its digits are ASCII and any groups are of three with commas; otherwise 0. The
 * Formatter keeps the symbols of the last locale that it has used. */
static uint8_t find_point(const Object *locale, uint32_t flags)
{
    if (!locale)
        return '.';
    const Object *symbols = READ_REFERENCE("java/util/Formatter", "DFS", NULL);
    if (!symbols || READ_REFERENCE(SYMBOLS, "locale", symbols) != locale ||
        READ_FIELD(uint16_t, SYMBOLS, "zeroDigit", symbols) != '0')
        return 0;
    if (flags & GROUPED && (locale != READ_REFERENCE(LOCALE, "US", NULL) ||
                            READ_FIELD(uint16_t, SYMBOLS, "groupingSeparator", symbols) != ','))
        return 0;
    int32_t point = READ_FIELD(uint16_t, SYMBOLS, "decimalSeparator", symbols);
    return point <= UINT8_MAX ? (uint8_t)point : 0;
}

/* Zeros go between the sign and the digits. */
static bool put_padded(Output *out, const Specifier *s, bool is_negative, const uint8_t *text, int32_t length)
{
    int32_t padding = s->width - is_negative > length ? s->width - is_negative - length : 0;
    if (length > MAX_RESULT_BYTES - out->length - padding - is_negative)
        return false;
    uint8_t *to = out->text + out->length;
    out->length += length + padding + is_negative;
    if (padding && !(s->flags & (LEFT_JUSTIFIED | ZERO_PADDED)))
        to = (uint8_t *)memset(to, ' ', (size_t)padding) + padding;
    if (is_negative)
        *to++ = '-';
    if (padding && s->flags & ZERO_PADDED)
        to = (uint8_t *)memset(to, '0', (size_t)padding) + padding;
    copy_narrow(to, text, (size_t)length);
    if (padding && s->flags & LEFT_JUSTIFIED)
        memset(to + length, ' ', (size_t)padding);
    return true;
}

static bool put_text(Output *out, const Specifier *s, const uint8_t *text, int32_t length)
{
    return !(s->flags & ~LEFT_JUSTIFIED) &&
           put_padded(out, s, false, text, s->precision != ABSENT && s->precision < length ? s->precision : length);
}

static uint8_t *put_groups(uint8_t *end, uint64_t number, uint32_t flags)
{
    for (; flags & GROUPED && number >= 1000; number /= 1000) {
        end = put_digits(end, number % 1000, 3);
        *--end = ',';
    }
    return put_digits(end, number, 1);
}

static bool put_string(Output *out, const Specifier *s, const Object *object)
{
    if (!object)
        return put_text(out, s, (const uint8_t *)"null", 4);
    if (object_class(object) == known.String) {
        const Array *text = latin1_value(object);
        return text && put_text(out, s, bytes_of(text), text->length);
    }
    Value value;
    if (!is_integer(unbox(object, &value)))
        return false;
    uint8_t buffer[MAX_NUMBER_BYTES], *end = buffer + sizeof buffer, *start = put_digits(end, magnitude_of(value.j), 1);
    if (value.j < 0)
        *--start = '-';
    return put_text(out, s, start, (int32_t)(end - start));
}

static bool put_integer(Output *out, const Specifier *s, Kind kind, int64_t number)
{
    uint8_t buffer[MAX_NUMBER_BYTES], *end = buffer + sizeof buffer, *start = end;
    if (s->precision != ABSENT || (s->conversion == 'd' ? !find_point(out->locale, s->flags) : s->flags & GROUPED))
        return false;
    if (s->conversion == 'd') {
        start = put_groups(end, magnitude_of(number), s->flags);
        return put_padded(out, s, number < 0, start, (int32_t)(end - start));
    }
    uint64_t bits = (uint64_t)number & UINT64_MAX >> (64 - 8 * kind_info[kind].size_bytes);
    do
        *--start = (s->conversion == 'x' ? "0123456789abcdef" : "0123456789ABCDEF")[bits % 16];
    while (bits /= 16);
    return put_padded(out, s, false, start, (int32_t)(end - start));
}

/* Java rounds the digits of Double.toString half up. They are on the same side of the tie as the number is of the tie's
 * double, and if it is that double they are the tie itself, which has few enough digits to be unique. */
static bool put_fixed_point(Output *out, const Specifier *s, double number)
{
    int32_t places = s->precision == ABSENT ? 6 : s->precision;
    uint8_t point = find_point(out->locale, s->flags);
    if (!point || places >= UNIQUE_DIGITS || !(fabs(number) * powers_of_ten[places] < powers_of_ten[UNIQUE_DIGITS - 1]))
        return false;
    uint64_t scale = (uint64_t)powers_of_ten[places], units = (uint64_t)(fabs(number) * (double)scale);
    units += fabs(number) >= (double)(10 * units + 5) / powers_of_ten[places + 1];
    uint8_t buffer[MAX_NUMBER_BYTES], *end = buffer + sizeof buffer, *start = put_digits(end, units % scale, places);
    if (places)
        *--start = point;
    start = put_groups(start, units / scale, s->flags);
    return put_padded(out, s, signbit(number), start, (int32_t)(end - start));
}

static bool put_argument(Output *out, const Specifier *s, const Object *argument)
{
    if (s->conversion == 's')
        return put_string(out, s, argument);
    Value value;
    Kind kind = unbox(argument, &value);
    if (is_integer(kind))
        return (s->conversion == 'd' || (s->conversion | 0x20) == 'x') && put_integer(out, s, kind, value.j);
    if (kind == KIND_FLOAT || kind == KIND_DOUBLE)
        return s->conversion == 'f' && put_fixed_point(out, s, kind == KIND_FLOAT ? value.f : value.d);
    return kind == KIND_CHAR && s->conversion == 'c' && s->precision == ABSENT && value.j <= UINT8_MAX &&
           put_text(out, s, &(uint8_t){(uint8_t)value.j}, 1);
}

/* Stops at a number that is too large anyway. */
static int32_t read_number(const uint8_t **at, const uint8_t *end)
{
    int32_t number = ABSENT;
    for (; *at < end && (uint8_t)(**at - '0') < 10 && number <= MAX_RESULT_BYTES; ++*at)
        number = (number == ABSENT ? 0 : number * 10) + (**at - '0');
    return number;
}

/* From after the percent sign. Returns where it ends, or NULL. */
static const uint8_t *read_specifier(const uint8_t *at, const uint8_t *end, Specifier *s)
{
    for (s->flags = 0; at < end; at++) {
        uint32_t flag = *at == '-' ? LEFT_JUSTIFIED : *at == '0' ? ZERO_PADDED : *at == ',' ? GROUPED : 0;
        if (!flag)
            break;
        if (s->flags & flag)
            return NULL;
        s->flags |= flag;
    }
    s->width = read_number(&at, end);
    s->precision = ABSENT;
    if (at < end && *at == '.') {
        at++;
        if ((s->precision = read_number(&at, end)) == ABSENT)
            return NULL;
    }
    uint32_t padding = s->flags & (LEFT_JUSTIFIED | ZERO_PADDED);
    if (at == end || (padding && s->width == ABSENT) || padding == (LEFT_JUSTIFIED | ZERO_PADDED))
        return NULL;
    s->conversion = *at;
    return at + 1;
}

static bool put_all(Output *out, const uint8_t *at, const uint8_t *end, const Array *arguments)
{
    static const Specifier as_it_is = {0, ABSENT, ABSENT, 's'};
    for (int32_t used = 0; at < end;) {
        Specifier s;
        if (*at != '%' || (at + 1 < end && at[1] == '%')) {
            if (out->length == MAX_RESULT_BYTES)
                return false;
            out->text[out->length++] = *at;
            at += 1 + (*at == '%');
        } else if (at + 1 < end && at[1] == 'n') {
            const Object *separator = READ_REFERENCE("java/lang/System", "lineSeparator", NULL);
            if (!separator || !put_string(out, &as_it_is, separator))
                return false;
            at += 2;
        } else if (!(at = read_specifier(at + 1, end, &s)) || used == arguments->length ||
                   !put_argument(out, &s, array_get_ref(arguments, used++))) {
            return false;
        }
    }
    return true;
}

/* An empty result must be the interned "". */
static uint64_t format_for(const Object *locale, const Object *format, const Array *arguments)
{
    const Array *text = latin1_value(format);
    Output out;
    out.locale = locale;
    out.length = 0;
    if (!text || !arguments || text->length > MAX_RESULT_BYTES ||
        !put_all(&out, bytes_of(text), bytes_of(text) + text->length, arguments) || !out.length)
        return REFUSED;
    return published(new_latin1_string(thread_current(), out.text, out.length));
}

static uint64_t format_by_default(const Object *format, const Array *arguments)
{
    const Object *locale = READ_REFERENCE(LOCALE, "defaultFormatLocale", NULL);
    return locale ? format_for(locale, format, arguments) : REFUSED;
}

#define STRING "java/lang/String"
#define FORMATS "[Ljava/lang/Object;)L" STRING ";"

const Routine format_routines[] = {
    {STRING, "format", "(L" LOCALE ";L" STRING ";" FORMATS, ALLOCATES(format_for)},
    {STRING, "format", "(L" STRING ";" FORMATS, ALLOCATES(format_by_default)},
    {STRING, "formatted", "(" FORMATS, ALLOCATES(format_by_default)},
    {0},
};
