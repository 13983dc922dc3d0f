/* Splitting Latin-1 strings, and changing the case of ASCII ones. */
#include <string.h>
#include <sys/param.h>

#include "runtime/lang/routines/allocation.h"

enum { VECTOR = sizeof(Bytes16), MAX_PIECES = 1024 };

/* Writes where each piece ends, and returns how many there are, or 0 if there are too many. */
static inline int32_t find_ends(const uint8_t *text, int32_t length, uint8_t delimiter, int32_t *ends)
{
    int32_t count = 0;
    for (int32_t at = 0; at < length; at += VECTOR) {
        int32_t start = MIN(at, length - VECTOR); /* the last vector overlaps the one before, or the header */
        uint64_t lanes = lane_bits((Bytes16)(AT(Bytes16, text + start) == delimiter)) >> (at - start) * LANE_BITS;
        if (count >= MAX_PIECES - VECTOR)
            return 0;
        for (lanes &= UINT64_MAX / ((1U << LANE_BITS) - 1); lanes; lanes &= lanes - 1)
            ends[count++] = at + (int32_t)first_lane(lanes);
    }
    ends[count] = length;
    return count + 1;
}

/* An empty piece must be the interned "", which is left to the JDK. */
static uint64_t split(const Object *string, uint32_t delimiter, int32_t limit, int32_t keeps_delimiters)
{
    const Array *text = (const Array *)object_get_ref(string, offsets.String_value);
    if (!text || text->length < VECTOR - (int32_t)sizeof(Array) || text->length > MAX_ROUTINE_BYTES || limit > 0 ||
        keeps_delimiters || delimiter > UINT8_MAX || OBJECT_FIELD(uint8_t, string, offsets.String_coder))
        return REFUSED;
    int32_t places[1 + MAX_PIECES], *ends = places + 1;
    int32_t found = find_ends(bytes_of(text), text->length, (uint8_t)delimiter, ends), count = found;
    ends[-1] = -1;
    while (limit == 0 && count && ends[count - 1] == ends[count - 2] + 1)
        count--;
    bool has_empty = !count;
    for (int32_t i = 0; i < count; i++)
        has_empty |= ends[i] == ends[i - 1] + 1;
    Thread *t = thread_current();
    const Class *strings = known.String->array_class;
    Array *pieces = has_empty || !strings ? NULL : new_array(t, strings, count);
    for (int32_t i = 0; pieces && i < count; i++) {
        int32_t start = ends[i - 1] + 1;
        const Object *piece = found == 1 ? string : new_latin1_string(t, bytes_of(text) + start, ends[i] - start);
        if (!piece)
            return REFUSED;
        ARRAY_DATA(Ref, pieces)[i] = ref_encode(piece);
    }
    return published(pieces);
}

static _Atomic uint32_t base_locale_offset, language_offset;

static bool find_language(UNUSED const Method *method)
{
    base_locale_offset = offset_of_field(class_find_loaded(boot_loader, SYM("java/util/Locale")), SYM("baseLocale"));
    language_offset =
        offset_of_field(class_find_loaded(boot_loader, SYM("sun/util/locale/BaseLocale")), SYM("language"));
    return base_locale_offset && language_offset;
}

/* Turkish, Azeri and Lithuanian have rules of their own for the letter i. */
static bool has_usual_cases(const Object *locale)
{
    const Object *base = locale ? object_get_ref(locale, base_locale_offset) : NULL;
    const Object *language = base ? object_get_ref(base, language_offset) : NULL;
    const Array *name = language ? (const Array *)object_get_ref(language, offsets.String_value) : NULL;
    return name && memcmp(bytes_of(name), "tr", 2) != 0 && memcmp(bytes_of(name), "az", 2) != 0 &&
           memcmp(bytes_of(name), "lt", 2) != 0;
}

/* 0x20, the difference between the cases, in each ASCII byte that is among the 26 from `first` on. */
static inline uint64_t case_bits(uint64_t word, uint64_t first)
{
    const uint64_t ones = UINT64_MAX / 0xff;
    return ((word + (0x80 - first) * ones) & ~(word + (0x80 - 26 - first) * ones) & 0x80 * ones) >> 2;
}

/* Goes by aligned words, of which the first has the length in its lower half, and the last is padded. */
ALWAYS_INLINE uint64_t change_case(const Object *string, const Array *text, const Object *locale, uint8_t first)
{
    if (!text || text->length > MAX_ROUTINE_BYTES || !has_usual_cases(locale))
        return REFUSED;
    const uint64_t *words = (const uint64_t *)&text->length, head = words[0] >> 32 << 32;
    size_t count = ((size_t)text->length + sizeof text->length + 7) / 8;
    uint64_t all = head, changes = case_bits(head, first);
    for (size_t i = 1; i < count; i++) {
        all |= words[i];
        changes |= case_bits(words[i], first);
    }
    if (all & UINT64_C(0x8080808080808080))
        return REFUSED;
    if (!changes)
        return (uintptr_t)string;
    Thread *t = thread_current();
    Array *value = new_array(t, object_class(&text->object), text->length);
    Object *result = value ? new_instance(t, known.String) : NULL;
    if (!result)
        return REFUSED;
    uint64_t *changed = (uint64_t *)&value->length;
    for (size_t i = 0; i < count; i++)
        changed[i] = words[i] ^ case_bits(i ? words[i] : head, first);
    OBJECT_FIELD(Ref, result, offsets.String_value) = ref_encode(&value->object);
    return published(result);
}

static uint64_t to_lower_case(const Object *string, const Array *text, const Object *locale)
{
    return change_case(string, text, locale, 'A');
}

static uint64_t to_upper_case(const Object *string, const Array *text, const Object *locale)
{
    return change_case(string, text, locale, 'a');
}

#define CASE_DESCRIPTOR "(Ljava/lang/String;[BLjava/util/Locale;)Ljava/lang/String;"

const Routine new_string_routines[] = {
    {"java/lang/String", "split", "(CIZ)[Ljava/lang/String;", ALLOCATES(split)},
    {LATIN1, "toLowerCase", CASE_DESCRIPTOR, ALLOCATES(to_lower_case), .prepare = find_language},
    {LATIN1, "toUpperCase", CASE_DESCRIPTOR, ALLOCATES(to_upper_case), .prepare = find_language},
    {0},
};
