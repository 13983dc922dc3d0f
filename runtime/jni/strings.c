/* JNI's strings. Native code always gets a copy. */
#include <stdlib.h>
#include <string.h>

#include "runtime/jni/functions.h"
#include "vm/exception/exception.h"
#include "vm/link/java_string.h"
#include "vm/link/known.h"

static jstring jni_NewString(JNIEnv *env, const jchar *chars, jsize length)
{
    ENTER_VM(env);
    return jni_local(t, string_from_utf16(t, chars, length));
}

static jstring jni_NewStringUTF(JNIEnv *env, const char *text)
{
    ENTER_VM(env);
    return text ? jni_local(t, string_new(t, text)) : NULL;
}

static jsize jni_GetStringLength(JNIEnv *env, jstring string)
{
    ENTER_VM(env);
    return string_length(jni_object(string));
}

static const uint8_t *bytes_of(const Object *string)
{
    return ARRAY_DATA(uint8_t, (const Array *)object_get_ref(string, offsets.String_value));
}

static bool is_latin1(const Object *string)
{
    return OBJECT_FIELD(uint8_t, string, offsets.String_coder) == 0;
}

/* Whether these characters are their own modified UTF-8. */
static bool is_plain_ascii(const Object *string, jsize start, jsize count)
{
    if (!is_latin1(string))
        return false;
    const uint8_t *next = bytes_of(string) + start, *end = next + count;
    uint64_t high_bits = 0; /* a zero borrows, and so sets one too */
    for (uint64_t word; end - next >= (ptrdiff_t)sizeof word; next += sizeof word) {
        memcpy(&word, next, sizeof word);
        high_bits |= word | (word - UINT64_C(0x0101010101010101));
    }
    for (; next < end; next++)
        high_bits |= *next | (uint8_t)(*next - 1);
    return !(high_bits & UINT64_C(0x8080808080808080));
}

/* In bytes of modified UTF-8, of as many whole characters as fit in `limit`. */
static jlong utf_length(JNIEnv *env, jstring handle, jlong limit)
{
    ENTER_VM(env);
    const Object *string = jni_object(handle);
    if (is_plain_ascii(string, 0, string_length(string)) && string_length(string) <= limit)
        return string_length(string);
    jlong total = 0;
    for (int32_t i = 0, length = string_length(string); i < length; i++) {
        uint16_t unit = string_char_at(string, i);
        int bytes = unit >= 0x800 ? 3 : unit >= 0x80 || unit == 0 ? 2 : 1;
        if (total > limit - bytes)
            break;
        total += bytes;
    }
    return total;
}

static jsize jni_GetStringUTFLength(JNIEnv *env, jstring string)
{
    return (jsize)utf_length(env, string, INT32_MAX - 1);
}

static jlong jni_GetStringUTFLengthAsLong(JNIEnv *env, jstring string)
{
    return utf_length(env, string, INT64_MAX);
}

static void *checked_copy(Thread *t, void *copy, jboolean *is_copy)
{
    if (!copy)
        throw_out_of_memory(t, "C heap space");
    else if (is_copy)
        *is_copy = true;
    return copy;
}

static void copy_chars(const Object *string, jsize start, jsize count, jchar *restrict buffer)
{
    enum { BLOCK = 16 }; /* a loop of fixed length becomes vectors */
    const uint8_t *restrict bytes = bytes_of(string);
    if (!is_latin1(string) && count) {
        memcpy(buffer, bytes + start * sizeof(jchar), count * sizeof(jchar));
        return;
    }
    bytes += start;
    for (; count >= BLOCK; count -= BLOCK, bytes += BLOCK, buffer += BLOCK)
        for (int i = 0; i < BLOCK; i++)
            buffer[i] = bytes[i];
    for (jsize i = 0; i < count; i++)
        buffer[i] = bytes[i];
}

static const jchar *jni_GetStringChars(JNIEnv *env, jstring handle, jboolean *is_copy)
{
    ENTER_VM(env);
    const Object *string = jni_object(handle);
    jsize length = string_length(string);
    jchar *chars = malloc(((size_t)length + 1) * sizeof(jchar));
    if (chars) {
        copy_chars(string, 0, length, chars);
        chars[length] = 0;
    }
    return checked_copy(t, chars, is_copy);
}

static void jni_ReleaseStringChars(JNIEnv *env UNUSED, jstring string UNUSED, const jchar *chars)
{
    free((void *)chars);
}

static const char *jni_GetStringUTFChars(JNIEnv *env, jstring handle, jboolean *is_copy)
{
    ENTER_VM(env);
    const Object *string = jni_object(handle);
    if (!string)
        return NULL;
    jsize length = string_length(string);
    if (is_plain_ascii(string, 0, length))
        return checked_copy(t, strndup((const char *)bytes_of(string), length), is_copy);
    SCOPED_ARENA(arena);
    return checked_copy(t, strdup(string_text(&arena, string)), is_copy);
}

static void jni_ReleaseStringUTFChars(JNIEnv *env UNUSED, jstring string UNUSED, const char *text)
{
    free((void *)text);
}

static bool check_region(Thread *t, const Object *string, jsize start, jsize count)
{
    if (start >= 0 && count >= 0 && start <= string_length(string) - count)
        return true;
    throw_new(t, JAVA_LANG("StringIndexOutOfBoundsException"), NULL);
    return false;
}

static void jni_GetStringRegion(JNIEnv *env, jstring string, jsize start, jsize count, jchar *buffer)
{
    ENTER_VM(env);
    if (check_region(t, jni_object(string), start, count))
        copy_chars(jni_object(string), start, count, buffer);
}

static void jni_GetStringUTFRegion(JNIEnv *env, jstring handle, jsize start, jsize count, char *buffer)
{
    ENTER_VM(env);
    const Object *string = jni_object(handle);
    if (!check_region(t, string, start, count) || !buffer)
        return;
    SCOPED_ARENA(arena);
    if (is_plain_ascii(string, start, count))
        *(char *)mempcpy(buffer, bytes_of(string) + start, count) = '\0';
    else
        stpcpy(buffer, string_region_text(&arena, string, start, count));
}

void jni_add_string_functions(JniTable *table)
{
    JNI_ADD(NewString)
    JNI_ADD(NewStringUTF)
    JNI_ADD(GetStringLength)
    JNI_ADD(GetStringUTFLength)
    JNI_ADD(GetStringUTFLengthAsLong)
    JNI_ADD(GetStringChars)
    JNI_ADD(ReleaseStringChars)
    JNI_ADD(GetStringUTFChars)
    JNI_ADD(ReleaseStringUTFChars)
    JNI_ADD(GetStringRegion)
    JNI_ADD(GetStringUTFRegion)
    table->GetStringCritical = jni_GetStringChars;
    table->ReleaseStringCritical = jni_ReleaseStringChars;
}
