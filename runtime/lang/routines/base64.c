/* Base64 without line breaks. Each part of a vector has 16 letters for 12 bytes, and the end of a text goes through a
 * copy. */
#include <string.h>

#include "runtime/lang/routines/fields.h"
#include "runtime/lang/routines/wide.h"

#define ENCODER "java/util/Base64$Encoder"
#define DECODER "java/util/Base64$Decoder"

enum { PART_GROUP_BYTES = PART_BYTES / 4 * 3, LETTERS = sizeof(Wide), BYTES = WIDE_PARTS * PART_GROUP_BYTES };
enum { LOADED_BYTES = BYTES + PART_BYTES - PART_GROUP_BYTES };

/* A row of ASCII is the 16 letters with one upper digit, and a column those with one lower digit. */
#define ROW(number) (1 << (number))
#define UPPER_ROWS (ROW(4) | ROW(6))
#define LOWER_ROWS (ROW(5) | ROW(7))
#define ALL_ROWS (ROW(3) | UPPER_ROWS | LOWER_ROWS)
#define BYTE(number) ((uint8_t)(number))

typedef struct {
    uint8_t to_letter[PART_BYTES]; /* what to add to a value: of a capital, a small letter, 10 digits, 62, 63 */
    uint8_t to_value[PART_BYTES];  /* what to add to a letter, by its row; not for the last letter */
    uint8_t rows[PART_BYTES];      /* by column: those in which it has a letter */
    uint8_t last;
} Alphabet;

#define ALPHABET(for_62, for_63, ...)                                                                 \
    {                                                                                                 \
        {'A', 'a' - 26, [2 ... 11] = BYTE('0' - 52), BYTE((for_62)-62), BYTE((for_63)-63)},           \
            {[2] = 62 - (for_62), 52 - '0', BYTE(-'A'), BYTE(-'A'), BYTE(26 - 'a'), BYTE(26 - 'a')},  \
            {ROW(3) | LOWER_ROWS, [1 ... 9] = ALL_ROWS, UPPER_ROWS | LOWER_ROWS, __VA_ARGS__}, for_63 \
    }

/* By whether it is for a URL. */
static const Alphabet alphabets[] = {
    ALPHABET('+', '/', UPPER_ROWS | ROW(2), UPPER_ROWS, UPPER_ROWS, UPPER_ROWS, UPPER_ROWS | ROW(2)),
    ALPHABET('-', '_', UPPER_ROWS, UPPER_ROWS, UPPER_ROWS | ROW(2), UPPER_ROWS, UPPER_ROWS | ROW(5)),
};

USES_WIDE ALWAYS_INLINE Wide encode_vector(const uint8_t *bytes, Wide to_letter)
{
    /* Two chars for each group of three bytes, both shifted to have their 12 bits at the top. */
    WideChars pairs = (WideChars)wide_pick(wide_load_parts(bytes, PART_GROUP_BYTES),
                                           IN_EACH_PART(1, 0, 2, 1, 4, 3, 5, 4, 7, 6, 8, 7, 10, 9, 11, 10));
    pairs *= (WideChars)((WideInts){0} + (16 << 16 | 1));
    Wide values = (Wide)(pairs >> 10 | (pairs << 4 & 0x3f00));
    return values + wide_pick(to_letter, ((values - 51) & (Wide)(values > 51)) - (Wide)(values > 25));
}

USES_WIDE static uint64_t encode(const Object *encoder, const Array *source, int32_t from, int32_t end,
                                 const Array *target)
{
    int64_t count = (int64_t)end - from, letter_count = (count * 4 + 2) / 3;
    int64_t length = READ_FIELD(uint8_t, ENCODER, "doPadding", encoder) ? (count + 2) / 3 * 4 : letter_count;
    if (READ_FIELD(int32_t, ENCODER, "linemax", encoder) > 0 || !has_range(source, from, count) ||
        !has_range(target, 0, length) || source == target)
        return REFUSED;
    Wide to_letter = wide_load_parts(alphabets[READ_FIELD(uint8_t, ENCODER, "isURL", encoder) & 1].to_letter, 0);
    const uint8_t *bytes = bytes_of(source) + from;
    uint8_t *to = bytes_of(target), few_bytes[2 * LETTERS] = {0}, few_letters[2 * LETTERS];
    for (; count >= LOADED_BYTES; count -= BYTES, bytes += BYTES, to += LETTERS)
        AT(Wide, to) = encode_vector(bytes, to_letter);
    memcpy(few_bytes, bytes, (size_t)count);
    for (size_t i = 0; i < 2; i++)
        AT(Wide, few_letters + i * LETTERS) = encode_vector(few_bytes + i * BYTES, to_letter);
    memcpy(to, few_letters, (size_t)(bytes_of(target) + letter_count - to));
    memset(bytes_of(target) + letter_count, '=', (size_t)(length - letter_count));
    return int_result(length);
}

/* False, having written nothing, unless all are letters. */
USES_WIDE ALWAYS_INLINE bool decode_vector(uint8_t *to, Wide letters, const Alphabet *alphabet)
{
    Wide rows = letters >> 4;
    Wide row_bits = wide_pick(IN_EACH_PART(ROW(0), ROW(1), ROW(2), ROW(3), ROW(4), ROW(5), ROW(6), ROW(7)), rows);
    if (wide_has_any((Wide)((wide_pick(wide_load_parts(alphabet->rows, 0), letters & 15) & row_bits) == 0)))
        return false;
    Wide values =
        (letters + wide_pick(wide_load_parts(alphabet->to_value, 0), rows)) | (Wide)(letters == alphabet->last);
    WideInts pairs = (WideInts)(((WideChars)values & 0x3f) << 6 | ((WideChars)values >> 8 & 0x3f));
    Wide bytes = wide_pick((Wide)(pairs << 12 | pairs >> 16), IN_EACH_PART(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12));
    for (size_t part = 0; part < WIDE_PARTS; part++)
        memcpy(to + part * PART_GROUP_BYTES, (const uint8_t *)&bytes + part * PART_BYTES, PART_GROUP_BYTES);
    return true;
}

/* Takes letters, and the right padding or none. What it has written when it meets anything else, the JDK writes too. */
USES_WIDE static uint64_t decode(const Object *decoder, const Array *source, int32_t from, int32_t end,
                                 const Array *target)
{
    int64_t count = (int64_t)end - from;
    if (!has_range(source, from, count) || source == target)
        return REFUSED;
    const uint8_t *letters = bytes_of(source) + from;
    if (count && count % 4 == 0 && letters[count - 1] == '=')
        count -= 1 + (letters[count - 2] == '=');
    int64_t length = count * 3 / 4;
    if (count % 4 == 1 || !has_range(target, 0, length))
        return REFUSED;
    const Alphabet alphabet = alphabets[READ_FIELD(uint8_t, DECODER, "isURL", decoder) & 1];
    uint8_t *to = bytes_of(target), few_letters[LETTERS], few_bytes[BYTES];
    for (; count >= LETTERS; count -= LETTERS, letters += LETTERS, to += BYTES)
        if (!decode_vector(to, AT(const Wide, letters), &alphabet))
            return REFUSED;
    memcpy(memset(few_letters, 'A', sizeof few_letters), letters, (size_t)count);
    if (!decode_vector(few_bytes, AT(Wide, few_letters), &alphabet))
        return REFUSED;
    memcpy(to, few_bytes, (size_t)count * 3 / 4);
    return int_result(length);
}

static bool can_run(UNUSED const Method *method)
{
    return cpu_has_wide();
}

const Routine base64_routines[] = {
    {ENCODER, "encode0", "([BII[B)I", FILLS(BYTE, encode), .is_partial = true, .prepare = can_run},
    {DECODER, "decode0", "([BII[B)I", FILLS(BYTE, decode), .is_partial = true, .prepare = can_run},
    {0},
};
