/* Conversions between bytes and chars. The chars are in a char[] or, with a shift of 1, in a byte[]. */
#include "runtime/lang/routines/routines.h"
#include "vm/heap/copy.h"

enum { VECTOR = sizeof(Bytes16), HALF = VECTOR / 2 };

static inline uint16_t *chars_of(const Array *array)
{
    return ARRAY_DATA(uint16_t, array);
}

static inline void widen_half(uint16_t *to, const uint8_t *from)
{
    typedef uint64_t Words __attribute__((vector_size(VECTOR)));
    Bytes16 bytes = (Bytes16)(Words){AT(Unaligned64, from)};
    AT(Bytes16, to) =
        __builtin_shufflevector(bytes, (Bytes16){0}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

ALWAYS_INLINE uint64_t inflate(const Array *source, int32_t from, const Array *target, int32_t to, int32_t count,
                               int shift)
{
    if (!has_range(source, from, count) || !has_units(target, to, count, shift))
        return REFUSED;
    const uint8_t *bytes = bytes_of(source) + from;
    uint16_t *chars = chars_of(target) + to;
    if (count < HALF) {
        for (int32_t i = 0; i < count; i++)
            chars[i] = bytes[i];
        return 0;
    }
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < count - HALF; i += HALF)
        widen_half(chars + i, bytes + i);
    widen_half(chars + count - HALF, bytes + count - HALF);
    return 0;
}

static uint64_t inflate_to_chars(const Array *source, int32_t from, const Array *target, int32_t to, int32_t count)
{
    return inflate(source, from, target, to, count, 0);
}

static uint64_t inflate_to_bytes(const Array *source, int32_t from, const Array *target, int32_t to, int32_t count)
{
    return inflate(source, from, target, to, count, 1);
}

/* Two runs of 8 chars, the second `gap` after the first; or nothing, if any char is above `most`. */
static inline bool narrow_both(uint8_t *to, const uint16_t *from, ptrdiff_t gap, uint16_t most)
{
    typedef uint64_t Words __attribute__((vector_size(VECTOR)));
    Chars8 low = AT(Chars8, from), high = AT(Chars8, from + gap);
    if (lane_bits((Bytes16)(((low | high) & (uint16_t)~most) != 0)))
        return false;
    Bytes16 bytes =
        __builtin_shufflevector((Bytes16)low, (Bytes16)high, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    if (__builtin_constant_p(gap) && gap == HALF) {
        AT(Bytes16, to) = bytes;
    } else {
        AT(Unaligned64, to) = ((Words)bytes)[0];
        AT(Unaligned64, to + gap) = ((Words)bytes)[1];
    }
    return true;
}

/* Stops before the first char above `most`, and returns how many it wrote. */
ALWAYS_INLINE uint64_t narrow(const Array *source, int32_t from, int shift, const Array *target, int32_t to,
                              int32_t count, uint16_t most)
{
    if (!has_units(source, from, count, shift) || !has_range(target, to, count))
        return REFUSED;
    const uint16_t *chars = chars_of(source) + from;
    uint8_t *bytes = bytes_of(target) + to;
    ptrdiff_t done = 0;
#pragma GCC unroll 2
    for (; done < count - VECTOR; done += VECTOR)
        if (!narrow_both(bytes + done, chars + done, HALF, most))
            break;
    ptrdiff_t rest = count < VECTOR ? count : VECTOR, start = count - rest;
    if (done >= start && rest >= HALF && narrow_both(bytes + start, chars + start, rest - HALF, most))
        return int_result(count);
    for (uint16_t c; done < count && (c = chars[done]) <= most; done++)
        bytes[done] = (uint8_t)c;
    return int_result(done);
}

static uint64_t compress_chars(const Array *source, int32_t from, const Array *target, int32_t to, int32_t count)
{
    return narrow(source, from, 0, target, to, count, UINT8_MAX);
}

static uint64_t compress_bytes(const Array *source, int32_t from, const Array *target, int32_t to, int32_t count)
{
    return narrow(source, from, 1, target, to, count, UINT8_MAX);
}

static uint64_t encode_ascii(const Array *source, int32_t from, const Array *target, int32_t to, int32_t count)
{
    return narrow(source, from, 0, target, to, count, INT8_MAX);
}

static uint64_t get_chars(const Array *source, int32_t from, int32_t end, const Array *target, int32_t to)
{
    int64_t count = (int64_t)end - from;
    if (!has_units(source, from, count, 1) || !has_range(target, to, count))
        return REFUSED;
    copy_narrow(chars_of(target) + to, chars_of(source) + from, 2 * (size_t)count);
    return 0;
}

static uint64_t count_positives(const Array *array, int32_t from, int32_t count)
{
    typedef int8_t Signed __attribute__((vector_size(VECTOR), aligned(1)));
    const uint64_t signs = UINT64_C(0x8080808080808080);
    if (!has_range(array, from, count))
        return REFUSED;
    const uint8_t *bytes = bytes_of(array) + from;
    ptrdiff_t at = 0;
    for (; count - at >= 4 * VECTOR; at += 4 * VECTOR) {
        const Signed *next = (const Signed *)(bytes + at);
        if (lane_bits((Bytes16)((next[0] | next[1] | next[2] | next[3]) < 0)))
            break;
    }
    while (count - at > 8 && !(AT(Unaligned64, bytes + at) & signs))
        at += 8;
    uint64_t found = at < count ? load_few(bytes + at, count - at < 8 ? (size_t)(count - at) : 8) & signs : 0;
    return int_result(found ? at + __builtin_ctzl(found) / 8 : count);
}

const Routine coder_routines[] = {
    {LATIN1, "inflate", "([BI[CII)V", FILLS(CHAR, inflate_to_chars)},
    {LATIN1, "inflate", "([BI[BII)V", FILLS(BYTE, inflate_to_bytes)},
    {UTF16, "compress", "([CI[BII)I", FILLS(BYTE, compress_chars)},
    {UTF16, "compress", "([BI[BII)I", FILLS(BYTE, compress_bytes)},
    {UTF16, "getChars", "([BII[CI)V", FILLS(CHAR, get_chars)},
    {"java/lang/StringCoding", "countPositives", "([BII)I", SCANS(count_positives)},
    {"java/lang/StringCoding", "implEncodeISOArray", "([BI[BII)I", FILLS(BYTE, compress_bytes)},
    {"java/lang/StringCoding", "implEncodeAsciiArray", "([CI[BII)I", FILLS(BYTE, encode_ascii)},
    {"sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", "([CI[BII)I", FILLS(BYTE, compress_chars)},
    {0},
};
