/* Base64 without line breaks. A vector has 16 letters for 12 bytes, and the end of a text goes through a copy. */
#include <string.h>

#include "runtime/lang/routines/fields.h"

#define ENCODER "java/util/Base64$Encoder"
#define DECODER "java/util/Base64$Decoder"

typedef uint32_t Ints4 __attribute__((vector_size(16)));
enum { LETTERS = sizeof(Bytes16), BYTES = LETTERS / 4 * 3 };

/* The letters for 62 and 63, by whether they are for a URL. */
static const uint8_t last_letters[2][2] = {{'+', '/'}, {'-', '_'}};

ALWAYS_INLINE Bytes16 encode_vector(Bytes16 bytes, const uint8_t *last)
{
    Ints4 groups = (Ints4)__builtin_shufflevector(bytes, bytes, 2, 1, 0, 0, 5, 4, 3, 3, 8, 7, 6, 6, 11, 10, 9, 9);
    Bytes16 values = (Bytes16)((groups >> 18 & 0x3f) | (groups >> 4 & 0x3f00) | (groups << 10 & 0x3f0000) |
                               (groups << 24 & 0x3f000000));
#define ADD_IF(test, distance) ((Bytes16)(test) & (uint8_t)(distance))
    return values + 'A' + ADD_IF(values >= 26, 'a' - 26 - 'A') + ADD_IF(values >= 52, '0' - 52 - ('a' - 26)) +
           ADD_IF(values == 62, last[0] - 62 - ('0' - 52)) + ADD_IF(values == 63, last[1] - 63 - ('0' - 52));
}

FOR_THIS_CPU static uint64_t encode(const Object *encoder, const Array *source, int32_t from, int32_t end,
                                    const Array *target)
{
    int64_t count = (int64_t)end - from, letter_count = (count * 4 + 2) / 3;
    int64_t length = READ_FIELD(uint8_t, ENCODER, "doPadding", encoder) ? (count + 2) / 3 * 4 : letter_count;
    if (READ_FIELD(int32_t, ENCODER, "linemax", encoder) > 0 || !has_range(source, from, count) ||
        !has_range(target, 0, length) || source == target)
        return REFUSED;
    const uint8_t *last = last_letters[READ_FIELD(uint8_t, ENCODER, "isURL", encoder) & 1];
    const uint8_t *bytes = bytes_of(source) + from;
    uint8_t *to = bytes_of(target), few_bytes[2 * LETTERS] = {0}, few_letters[2 * LETTERS];
    for (; count >= LETTERS; count -= BYTES, bytes += BYTES, to += LETTERS)
        AT(Bytes16, to) = encode_vector(AT(Bytes16, bytes), last);
    memcpy(few_bytes, bytes, (size_t)count);
    for (size_t i = 0; i < 2; i++)
        AT(Bytes16, few_letters + i * LETTERS) = encode_vector(AT(Bytes16, few_bytes + i * BYTES), last);
    memcpy(to, few_letters, (size_t)(bytes_of(target) + letter_count - to));
    memset(bytes_of(target) + letter_count, '=', (size_t)(length - letter_count));
    return int_result(length);
}

/* Sets `strays` to the lanes that hold no letter. */
ALWAYS_INLINE Bytes16 decode_vector(Bytes16 letters, const uint8_t *last, uint64_t *strays)
{
    Bytes16 upper = (Bytes16)(letters - 'A' < 26), lower = (Bytes16)(letters - 'a' < 26);
    Bytes16 digit = (Bytes16)(letters - '0' < 10);
    Bytes16 is_62 = (Bytes16)(letters == last[0]), is_63 = (Bytes16)(letters == last[1]);
    *strays = lane_bits(~(upper | lower | digit | is_62 | is_63));
    Ints4 values = (Ints4)((upper & (letters - 'A')) | (lower & (letters - 'a' + 26)) | (digit & (letters - '0' + 52)) |
                           (is_62 & 62) | (is_63 & 63));
    Bytes16 groups =
        (Bytes16)((values & 0x3f) << 18 | (values & 0x3f00) << 4 | (values & 0x3f0000) >> 10 | values >> 24);
    return __builtin_shufflevector(groups, groups, 2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 3, 3, 3, 3);
}

/* Takes letters, and the right padding or none. What it has written when it meets anything else, the JDK writes too. */
FOR_THIS_CPU static uint64_t decode(const Object *decoder, const Array *source, int32_t from, int32_t end,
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
    const uint8_t *last = last_letters[READ_FIELD(uint8_t, DECODER, "isURL", decoder) & 1];
    uint8_t *to = bytes_of(target), few_letters[LETTERS];
    uint64_t strays;
    for (; count >= LETTERS; count -= LETTERS, letters += LETTERS, to += BYTES) {
        Bytes16 bytes = decode_vector(AT(Bytes16, letters), last, &strays);
        if (strays)
            return REFUSED;
        memcpy(to, &bytes, BYTES);
    }
    memcpy(memset(few_letters, 'A', sizeof few_letters), letters, (size_t)count);
    Bytes16 bytes = decode_vector(AT(Bytes16, few_letters), last, &strays);
    if (strays)
        return REFUSED;
    memcpy(to, &bytes, (size_t)count * 3 / 4);
    return int_result(length);
}

const Routine base64_routines[] = {
    {ENCODER, "encode0", "([BII[B)I", FILLS(BYTE, encode), .is_partial = true},
    {DECODER, "decode0", "([BII[B)I", FILLS(BYTE, decode), .is_partial = true},
    {0},
};
