/* What the routines (vm/interp/routine.h) share. An array has a header of 12 bytes, so a word that ends among its
 * elements can always be loaded; and it is padded with zeros to a multiple of 8 bytes. */
#ifndef KILN_ROUTINES_H
#define KILN_ROUTINES_H
#include "vm/base/simd.h"
#include "vm/heap/object.h"
#include "vm/interp/routine.h"
#include "vm/link/known.h"

#define LATIN1 "java/lang/StringLatin1"
#define UTF16 "java/lang/StringUTF16"
#define ARRAYS_SUPPORT "jdk/internal/util/ArraysSupport"

/* clang-format off */
#define FOR_EACH_ROUTINE_TOPIC(X) \
    X(base64) X(big_integer) X(checksum) X(cipher) X(clock) X(coder) X(comparison) X(copy) X(decimal) X(digest) \
    X(fill) X(floating) X(format) X(hash) X(math) X(new_big_integer) X(new_string) X(search) X(sort)
/* clang-format on */

#define AS_DECLARATION(topic) extern const Routine topic##_routines[];
FOR_EACH_ROUTINE_TOPIC(AS_DECLARATION)
#undef AS_DECLARATION

static inline uint64_t int_result(int64_t number)
{
    return (uint32_t)number;
}

static inline uint64_t magnitude_of(int64_t number)
{
    return number < 0 ? -(uint64_t)number : (uint64_t)number;
}

static inline uint8_t *bytes_of(const Array *array)
{
    return ARRAY_DATA(uint8_t, array);
}

/* Whether the array has this range, and it is not too long. A shift of 1 is for the chars in a byte[]. */
static inline bool has_units(const Array *array, int32_t index, int64_t count, int shift)
{
    return LIKELY(array && index >= 0 && (uint64_t)count <= MAX_ROUTINE_BYTES &&
                  index + count <= array->length >> shift);
}

static inline bool has_range(const Array *array, int32_t index, int64_t count)
{
    return has_units(array, index, count, 0);
}

/* From 1 to 8 bytes of an array, above which the result has zeros. */
static inline uint64_t load_few(const uint8_t *from, size_t size_bytes)
{
    return AT(Unaligned64, from + size_bytes - 8) >> (64 - 8 * size_bytes);
}

/* A Latin-1 or, with a shift of 1, a UTF-16 char. */
static inline int32_t char_at(const uint8_t *text, size_t index, int shift)
{
    return shift ? AT(Unaligned16, text + 2 * index) : text[index];
}

/* The bytes of a string; NULL if there is none, or it is UTF-16. */
static inline const Array *latin1_value(const Object *string)
{
    bool is_latin1 = string && !OBJECT_FIELD(uint8_t, string, offsets.String_coder);
    return is_latin1 ? (const Array *)object_get_ref(string, offsets.String_value) : NULL;
}

/* For `prepare`; 0 if the class or its field is not there. */
static inline uint32_t offset_of_field(const Class *c, const Symbol *name)
{
    const Field *field = c ? class_declared_field(c, name, NULL) : NULL;
    return field ? field->offset : 0;
}
#endif
