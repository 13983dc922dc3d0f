#include "vm/classfile/descriptor.h"

#include <string.h>

const char *descriptor_skip_type(const char *type)
{
    while (*type == '[')
        type++;
    return (*type == 'L' ? strchr(type, ';') : type) + 1;
}

uint32_t descriptor_parameters(const char *method_descriptor, Kind kinds[MAX_ARGUMENTS])
{
    uint32_t count = 0;
    for (const char *type = method_descriptor + 1; *type != ')'; type = descriptor_skip_type(type))
        kinds[count++] = kind_of_descriptor(*type);
    return count;
}

const char *descriptor_result(const char *method_descriptor)
{
    /* A class name may contain ')', so the parameters are skipped one by one. */
    const char *type = method_descriptor + 1;
    while (*type != ')')
        type = descriptor_skip_type(type);
    return type + 1;
}

static char *slashes_to_dots(char *name)
{
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '.';
    return name;
}

char *name_with_dots(Arena *arena, const char *internal_name)
{
    return slashes_to_dots(arena_copy(arena, internal_name, strlen(internal_name) + 1));
}

char *descriptor_source_name(Arena *arena, const char *type)
{
    size_t dimensions = strspn(type, "[");
    type += dimensions;
    const char *element = *type == 'L' ? type + 1 : kind_info[kind_of_descriptor(*type)].keyword;
    size_t length = strcspn(element, ";");
    char *name = memcpy(arena_alloc(arena, length + 2 * dimensions + 1), element, length);
    for (char *end = name + length; dimensions > 0; dimensions--)
        end = stpcpy(end, "[]");
    return slashes_to_dots(name);
}

char *descriptor_source_method(Arena *arena, const char *holder, const char *name, const char *method_descriptor)
{
    const char *parameters = "";
    for (const char *type = method_descriptor + 1; *type != ')'; type = descriptor_skip_type(type))
        parameters =
            arena_printf(arena, "%s%s%s", parameters, *parameters ? ", " : "", descriptor_source_name(arena, type));
    return arena_printf(arena, "%s %s%s%s(%s)", descriptor_source_name(arena, descriptor_result(method_descriptor)),
                        holder ? holder : "", holder ? "." : "", name, parameters);
}
