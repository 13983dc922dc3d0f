/* How messages name classes, methods, modules and loaders. */
#include <string.h>

#include "vm/link/dispatch.h"
#include "vm/link/internal.h"
#include "vm/link/java_string.h"
#include "vm/link/known.h"
#include "vm/link/module.h"

char *class_external_name(Arena *arena, const Class *c)
{
    char *name = name_with_dots(arena, c->name->text);
    if (class_innermost_element(c)->flags & CLASS_HIDDEN)
        *strrchr(name, '+') = '/';
    return name;
}

char *method_external_name(Arena *arena, const Method *method)
{
    return descriptor_source_method(arena, class_external_name(arena, method->owner), method->name->text,
                                    method->descriptor->text);
}

const char *class_kind_name(const Class *c)
{
    return class_is_interface(c) ? "interface" : c->access & ACC_ABSTRACT ? "abstract class" : "class";
}

char *loader_external_name(Arena *arena, const Loader *loader)
{
    if (!loader->object)
        return arena_printf(arena, "'bootstrap'");
    const Object *name = object_get_ref(loader->object, offsets.ClassLoader_nameAndId);
    return name ? string_text(arena, name) : class_external_name(arena, object_class(loader->object));
}

static char *module_and_loader(Arena *arena, const Class *c)
{
    const Module *module = c->module;
    const char *loader = loader_external_name(arena, c->loader);
    if (!module->name)
        return arena_printf(arena, "unnamed module of loader %s", loader);
    bool is_in_jdk = !c->loader->object || (module->location && strncmp(module->location->text, "jrt:/", 5) == 0);
    bool show_version = module->version && !is_in_jdk;
    return arena_printf(arena, "module %s%s%s of loader %s", module->name->text, show_version ? "@" : "",
                        show_version ? module->version->text : "", loader);
}

char *class_whereabouts(Arena *arena, const Class *c)
{
    return arena_printf(arena, "%s is in %s", class_external_name(arena, c), module_and_loader(arena, c));
}

char *class_pair_whereabouts(Arena *arena, const Class *a, const Class *b)
{
    if (a->module != b->module)
        return arena_printf(arena, "%s; %s", class_whereabouts(arena, a), class_whereabouts(arena, b));
    return arena_printf(arena, "%s and %s are in %s", class_external_name(arena, a), class_external_name(arena, b),
                        module_and_loader(arena, a));
}

char *class_cast_message(Arena *arena, const Class *from, const Class *to)
{
    return arena_printf(arena, "class %s cannot be cast to class %s (%s)", class_external_name(arena, from),
                        class_external_name(arena, to), class_pair_whereabouts(arena, from, to));
}
