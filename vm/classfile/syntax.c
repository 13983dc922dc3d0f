#include "vm/classfile/syntax.h"

#include <string.h>

#include "vm/exception/exception.h"
#include "vm/interp/call.h"
#include "vm/link/known.h"

enum { FIRST_VERSION_WITH_FREE_NAMES = 49 };

bool syntax_is_modified_utf8(const uint8_t *bytes, size_t length, bool allow_overlong)
{
    for (const uint8_t *end = bytes + length; bytes < end;) {
        uint32_t first = *bytes++;
        if (LIKELY(first - 1 < 0x7f))
            continue;
        int extra = (first & 0xe0) == 0xc0 ? 1 : (first & 0xf0) == 0xe0 ? 2 : 0;
        if (!extra || end - bytes < extra)
            return false;
        uint32_t character = first & (extra == 1 ? 0x1f : 0x0f);
        for (int i = 0; i < extra; i++) {
            if ((*bytes & 0xc0) != 0x80)
                return false;
            character = character << 6 | (*bytes++ & 0x3f);
        }
        bool is_shortest = extra == 1 ? character == 0 || character >= 0x80 : character >= 0x800;
        if (!is_shortest && !allow_overlong)
            return false;
    }
    return true;
}

static const char *skip_unqualified_name(const char *name)
{
    static const bool ends_name[256] = {[0] = true, ['.'] = true, [';'] = true, ['['] = true, ['/'] = true};
    while (!ends_name[(uint8_t)*name])
        name++;
    return name;
}

static bool is_identifier_character(uint32_t character, bool is_first)
{
    if (character < 0x80)
        return (character | 0x20) - 'a' < 26 || character == '_' || character == '$' ||
               (!is_first && character - '0' < 10);
    Thread *t = thread_current();
    Method *test = is_first ? KNOWN_METHOD(t, "java/lang/Character", "isJavaIdentifierStart", "(I)Z")
                            : KNOWN_METHOD(t, "java/lang/Character", "isJavaIdentifierPart", "(I)Z");
    bool answer = java_call_static(t, test, ARGS(INT_VALUE((int32_t)character))).i;
    return !exception_take(t) && answer;
}

/* Of text that is known to be modified UTF-8; joins a surrogate pair. */
static uint32_t take_code_point(const char **text)
{
    uint32_t character = (uint8_t) * (*text)++;
    int extra = character < 0x80 ? 0 : character < 0xe0 ? 1 : 2;
    character &= extra ? 0x3fU >> extra : 0x7f;
    for (; extra > 0; extra--)
        character = character << 6 | (*(*text)++ & 0x3f);
    bool starts_pair = character >> 10 == 0xd800 >> 10 && (uint8_t)(*text)[0] == 0xed && (uint8_t)(*text)[1] >= 0xb0;
    return starts_pair ? 0x10000 + ((character & 0x3ff) << 10) + (take_code_point(text) & 0x3ff) : character;
}

/* The next three return where the thing ends, or NULL if it is malformed. Old class files name things with Java
 * identifiers; as in HotSpot, only the first character of a qualified name must be able to start one. */
static const char *skip_identifiers(const char *name, bool is_qualified)
{
    const char *end = name;
    for (const char *next = name; *next; end = next) {
        bool is_slash = is_qualified && *next == '/';
        if (is_slash && (next[1] == '/' || !next[1]))
            return NULL;
        if (!is_identifier_character(take_code_point(&next), end == name) && !is_slash)
            break;
    }
    return end == name ? NULL : end;
}

static const char *skip_binary_name(const char *name, uint32_t version)
{
    if (version < FIRST_VERSION_WITH_FREE_NAMES)
        return skip_identifiers(name, true);
    for (;;) {
        const char *end = skip_unqualified_name(name);
        if (end == name)
            return NULL;
        if (*end != '/')
            return end;
        name = end + 1;
    }
}

static const char *skip_field_type(const char *type, uint32_t version)
{
    for (int dimensions = 0; *type == '['; type++)
        if (++dimensions > MAX_DIMENSIONS)
            return NULL;
    Kind kind = kind_of_descriptor(*type);
    if (kind != KIND_REF)
        return kind == KIND_NONE || kind == KIND_VOID ? NULL : type + 1;
    const char *end = skip_binary_name(type + 1, version);
    return end && *end == ';' ? end + 1 : NULL;
}

bool syntax_is_field_name(const char *name, uint32_t version)
{
    const char *end =
        version < FIRST_VERSION_WITH_FREE_NAMES ? skip_identifiers(name, false) : skip_unqualified_name(name);
    return end && end != name && !*end;
}

bool syntax_is_method_name(const char *name, uint32_t version)
{
    if (*name == '<')
        return strcmp(name, "<init>") == 0 || strcmp(name, "<clinit>") == 0;
    return syntax_is_field_name(name, version) && !strpbrk(name, "<>");
}

bool syntax_is_class_name(const char *name, uint32_t version)
{
    const char *end = *name == '[' ? skip_field_type(name, version) : skip_binary_name(name, version);
    return end && !*end;
}

bool syntax_is_field_descriptor(const char *descriptor, uint32_t version)
{
    const char *end = skip_field_type(descriptor, version);
    return end && !*end;
}

int32_t syntax_method_descriptor_slots(const char *descriptor, uint32_t version)
{
    if (*descriptor++ != '(')
        return -1;
    int32_t slots = 0;
    while (*descriptor != ')') {
        slots += *descriptor == 'J' || *descriptor == 'D' ? 2 : 1;
        if (!(descriptor = skip_field_type(descriptor, version)))
            return -1;
    }
    return strcmp(descriptor, ")V") == 0 || syntax_is_field_descriptor(descriptor + 1, version) ? slots : -1;
}
