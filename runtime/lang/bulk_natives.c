/* C loops in place of the JDK's hottest loops over strings and arrays. Each has the effects of the Java loop on bad
 * arguments too: it does the steps that are in bounds, and then throws what the next step would. */
#include <string.h>
#include <sys/param.h>

#include "runtime/lang/lang.h"
#include "runtime/unsafe/unsafe.h"
#include "vm/exception/exception.h"
#include "vm/interp/call.h"
#include "vm/interp/vm_native.h"
#include "vm/link/known.h"

#define HIGH_BITS UINT64_C(0x8080808080808080)

/* GCC 12 leaves loops of unknown length scalar at -O2. */
#ifdef __clang__
#define VECTORIZED
#else
#define VECTORIZED __attribute__((optimize("vect-cost-model=dynamic", "no-strict-aliasing", "no-omit-frame-pointer")))
#endif

static int32_t length_of(const Object *array)
{
    return ((const Array *)array)->length;
}

/* How many of `count` accesses from `index` upwards succeed. */
static int32_t steps_in_bounds(const Object *array, int32_t index, int64_t count)
{
    if (!array || index < 0 || count <= 0 || index >= length_of(array))
        return 0;
    return (int32_t)MIN(count, length_of(array) - index);
}

static Value throw_failed_access(Thread *t, const Object *array, int32_t index)
{
    if (array)
        throw_array_index(t, index, length_of(array));
    else
        throw_null_pointer(t);
    return NO_VALUE;
}

/* The steps of `for (i = from; i < from + count; i++)`, whose sum may wrap. */
static int64_t loop_steps(int32_t from, int32_t count)
{
    return (int64_t)(int32_t)((uint32_t)from + (uint32_t)count) - from;
}

static uint64_t load_word(const void *address)
{
    uint64_t word;
    memcpy(&word, address, sizeof word);
    return word;
}

/* StringLatin1.equals(byte[] value, byte[] other) */
static Value latin1_equals(Thread *t, Value *args)
{
    const Object *a = args[0].ref;
    const Object *b = args[1].ref;
    if (!a || !b)
        return throw_failed_access(t, NULL, 0);
    return INT_VALUE(length_of(a) == length_of(b) &&
                     memcmp(ARRAY_DATA(uint8_t, a), ARRAY_DATA(uint8_t, b), (size_t)length_of(a)) == 0);
}

/* StringLatin1.indexOfChar(byte[] value, int ch, int fromIndex, int max) */
static Value latin1_index_of(Thread *t, Value *args)
{
    const Object *array = args[0].ref;
    int32_t from = args[2].i;
    int64_t count = (int64_t)args[3].i - from;
    int32_t steps = steps_in_bounds(array, from, count);
    const uint8_t *found = steps ? memchr(ARRAY_DATA(uint8_t, array) + from, args[1].i & 0xff, (size_t)steps) : NULL;
    if (found)
        return INT_VALUE(found - ARRAY_DATA(uint8_t, array));
    return steps < count ? throw_failed_access(t, array, from + steps) : INT_VALUE(-1);
}

VECTORIZED static void widen(uint16_t *to, const uint8_t *from, int32_t count)
{
    for (int32_t i = 0; i < count; i++)
        to[i] = from[i];
}

/* StringLatin1.inflate(byte[] src, int srcOff, char[] dst, int dstOff, int len) */
static Value inflate_to_chars(Thread *t, Value *args)
{
    int32_t readable = steps_in_bounds(args[0].ref, args[1].i, args[4].i);
    int32_t steps = steps_in_bounds(args[2].ref, args[3].i, readable);
    if (steps)
        widen(ARRAY_DATA(uint16_t, args[2].ref) + args[3].i, ARRAY_DATA(uint8_t, args[0].ref) + args[1].i, steps);
    if (steps < readable)
        return throw_failed_access(t, args[2].ref, args[3].i + steps);
    return steps < args[4].i ? throw_failed_access(t, args[0].ref, args[1].i + steps) : NO_VALUE;
}

/* StringLatin1.inflate(byte[] src, int srcOff, byte[] dst, int dstOff, int len) */
static Value inflate_to_bytes(Thread *t, Value *args)
{
    const Object *to = args[2].ref;
    int32_t to_index = args[3].i;
    int32_t count = args[4].i;
    if (!to || (to_index | count) < 0 || count > length_of(to) / 2 - to_index ||
        steps_in_bounds(args[0].ref, args[1].i, count) < count)
        return java_call_static(t, KNOWN_METHOD(t, "java/lang/StringUTF16", "inflate", "([BI[BII)V"), args);
    if (count)
        widen(ARRAY_DATA(uint16_t, to) + to_index, ARRAY_DATA(uint8_t, args[0].ref) + args[1].i, count);
    return NO_VALUE;
}

/* Returns how many chars fitted in a byte. */
static int32_t narrow(uint8_t *to, const uint16_t *from, int32_t count)
{
    int32_t done = 0;
    for (; count - done >= 4; done += 4) {
        uint64_t chars = load_word(from + done);
        if (chars & UINT64_C(0xff00ff00ff00ff00))
            break;
        chars |= chars >> 8;
        uint32_t bytes = (uint32_t)(chars & 0xffff) | (uint32_t)(chars >> 32) << 16;
        memcpy(to + done, &bytes, sizeof bytes);
    }
    for (uint16_t c; done < count && (c = from[done]) <= 0xff; done++)
        to[done] = (uint8_t)c;
    return done;
}

/* StringUTF16.compress(char[] src, int srcOff, byte[] dst, int dstOff, int len) */
static Value compress(Thread *t, Value *args)
{
    const Object *from = args[0].ref;
    int32_t count = args[4].i;
    int32_t readable = steps_in_bounds(from, args[1].i, count);
    int32_t steps = steps_in_bounds(args[2].ref, args[3].i, readable);
    int32_t done =
        steps ? narrow(ARRAY_DATA(uint8_t, args[2].ref) + args[3].i, ARRAY_DATA(uint16_t, from) + args[1].i, steps) : 0;
    if (done >= count)
        return INT_VALUE(count);
    if (done == readable)
        return throw_failed_access(t, from, args[1].i + done);
    if (done < steps || ARRAY_DATA(uint16_t, from)[args[1].i + done] > 0xff)
        return INT_VALUE(done);
    return throw_failed_access(t, args[2].ref, args[3].i + done);
}

/* StringCoding.countPositives(byte[] ba, int off, int len) */
static Value count_positives(Thread *t, Value *args)
{
    const Object *array = args[0].ref;
    int32_t from = args[1].i;
    int64_t count = loop_steps(from, args[2].i);
    int32_t end = from + steps_in_bounds(array, from, count);
    int32_t at = from;
    while (end - at >= 8 && !(load_word(ARRAY_DATA(int8_t, array) + at) & HIGH_BITS))
        at += 8;
    for (; at < end; at++)
        if (ARRAY_DATA(int8_t, array)[at] < 0)
            return INT_VALUE(at - from);
    return end - from < count ? throw_failed_access(t, array, end) : args[2];
}

/* ArraysSupport.vectorizedMismatch(Object a, long aOffset, Object b, long bOffset, int length, int log2Scale).
 * The result is an index, or the complement of the number of elements left unchecked, and none are. */
static Value mismatch(UNUSED Thread *t, Value *args)
{
    const uint8_t *a = (const uint8_t *)((uintptr_t)args[0].ref + args[1].bits);
    const uint8_t *b = (const uint8_t *)((uintptr_t)args[2].ref + args[3].bits);
    int32_t shift = args[5].i;
    int64_t size_bytes = (int64_t)MAX(args[4].i, 0) << shift;
    int64_t at = 0;
    enum { STRIDE_BYTES = 256 };
    while (size_bytes - at >= STRIDE_BYTES && memcmp(a + at, b + at, STRIDE_BYTES) == 0)
        at += STRIDE_BYTES;
    for (; size_bytes - at >= 8; at += 8) {
        uint64_t difference = load_word(a + at) ^ load_word(b + at);
        if (difference)
            return INT_VALUE((at + __builtin_ctzl(difference) / 8) >> shift);
    }
    for (; at < size_bytes; at++)
        if (a[at] != b[at])
            return INT_VALUE(at >> shift);
    return INT_VALUE(~0);
}
DEFINE_GUARDED(mismatch, !args[0].ref || !args[2].ref) /* a mapped file may have been truncated */

/* Four elements at a time, so that the multiplications do not wait for one another. */
#define DEFINE_HASH(name, Element)                                                                                    \
    static uint32_t name(uint32_t hash, const Object *array, int32_t from, int32_t count)                             \
    {                                                                                                                 \
        const Element *next = ARRAY_DATA(Element, array) + from;                                                      \
        for (; count >= 4; count -= 4, next += 4)                                                                     \
            hash = hash * (31 * 31 * 31 * 31) + ((uint32_t)next[0] * (31 * 31 * 31) + (uint32_t)next[1] * (31 * 31) + \
                                                 (uint32_t)next[2] * 31 + (uint32_t)next[3]);                         \
        for (; count > 0; count--)                                                                                    \
            hash = hash * 31 + (uint32_t)*next++;                                                                     \
        return hash;                                                                                                  \
    }
DEFINE_HASH(hash_unsigned_bytes, uint8_t)
DEFINE_HASH(hash_signed_bytes, int8_t)
DEFINE_HASH(hash_chars, uint16_t)
DEFINE_HASH(hash_shorts, int16_t)
DEFINE_HASH(hash_ints, int32_t)

/* ArraysSupport.vectorizedHashCode(Object array, int fromIndex, int length, int initialValue, int basicType).
 * It is private, and its callers pass an array that suits the type. */
static Value hash_code(Thread *t, Value *args)
{
    const Object *array = args[0].ref;
    int32_t from = args[1].i;
    int64_t count = loop_steps(from, args[2].i);
    uint32_t hash = (uint32_t)args[3].i;
    if (count <= 0)
        return INT_VALUE(hash);
    /* The chars of a string are in a byte[], and Java reads them unchecked. */
    bool is_utf16 = array && args[4].i == KIND_CHAR && object_class(array)->element_kind == KIND_BYTE;
    int32_t steps = is_utf16 ? (int32_t)count : steps_in_bounds(array, from, count);
    if (steps < count)
        return throw_failed_access(t, array, from + steps);
    switch (args[4].i) {
    case KIND_BOOLEAN: return INT_VALUE(hash_unsigned_bytes(hash, array, from, steps));
    case KIND_BYTE: return INT_VALUE(hash_signed_bytes(hash, array, from, steps));
    case KIND_CHAR: return INT_VALUE(hash_chars(hash, array, from, steps));
    case KIND_SHORT: return INT_VALUE(hash_shorts(hash, array, from, steps));
    case KIND_INT: return INT_VALUE(hash_ints(hash, array, from, steps));
    default:
        throw_new(t, JAVA_LANG("IllegalArgumentException"), "unrecognized basic type: %d", args[4].i);
        return NO_VALUE;
    }
}

static const VmNativeEntry natives[] = {
    {"java/lang/StringLatin1", "equals", "([B[B)Z", latin1_equals},
    {"java/lang/StringLatin1", "indexOfChar", "([BIII)I", latin1_index_of},
    {"java/lang/StringLatin1", "inflate", "([BI[CII)V", inflate_to_chars},
    {"java/lang/StringLatin1", "inflate", "([BI[BII)V", inflate_to_bytes},
    {"java/lang/StringUTF16", "compress", "([CI[BII)I", compress},
    {"java/lang/StringCoding", "countPositives", "([BII)I", count_positives},
    {"jdk/internal/util/ArraysSupport", "vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I",
     mismatch_guarded},
    {"jdk/internal/util/ArraysSupport", "vectorizedHashCode", "(Ljava/lang/Object;IIII)I", hash_code},
};

void bulk_natives_register(void)
{
    vm_native_register(natives, COUNT_OF(natives));
}
