#include "vm/classfile/syntax.h"

#include <string.h>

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

/* These two return where the thing ends, or NULL if it is malformed. */
static const char *skip_binary_name(const char *name)
{
    for (;;) {
        const char *end = skip_unqualified_name(name);
        if (end == name)
            return NULL;
        if (*end != '/')
            return end;
        name = end + 1;
    }
}

static const char *skip_field_type(const char *type)
{
    for (int dimensions = 0; *type == '['; type++)
        if (++dimensions > MAX_DIMENSIONS)
            return NULL;
    Kind kind = kind_of_descriptor(*type);
    if (kind != KIND_REF)
        return kind == KIND_NONE || kind == KIND_VOID ? NULL : type + 1;
    const char *end = skip_binary_name(type + 1);
    return end && *end == ';' ? end + 1 : NULL;
}

bool syntax_is_field_name(const char *name)
{
    return *name && !*skip_unqualified_name(name);
}

bool syntax_is_method_name(const char *name)
{
    if (*name == '<')
        return strcmp(name, "<init>") == 0 || strcmp(name, "<clinit>") == 0;
    return syntax_is_field_name(name) && !strpbrk(name, "<>");
}

bool syntax_is_class_name(const char *name)
{
    const char *end = *name == '[' ? skip_field_type(name) : skip_binary_name(name);
    return end && !*end;
}

bool syntax_is_field_descriptor(const char *descriptor)
{
    const char *end = skip_field_type(descriptor);
    return end && !*end;
}

int32_t syntax_method_descriptor_slots(const char *descriptor)
{
    if (*descriptor++ != '(')
        return -1;
    int32_t slots = 0;
    while (*descriptor != ')') {
        slots += *descriptor == 'J' || *descriptor == 'D' ? 2 : 1;
        if (!(descriptor = skip_field_type(descriptor)))
            return -1;
    }
    return strcmp(descriptor, ")V") == 0 || syntax_is_field_descriptor(descriptor + 1) ? slots : -1;
}
