/* The last guard of the snapshot: a breadth-first walk of the heap, which must meet no instance of a class that is not
 * initialised, nothing of the training program, and nothing that stands for a part of the process that made it. */
#include "runtime/snapshot/internal.h"
#include "vm/heap/fields.h"
#include "vm/heap/image.h"
#include "vm/link/dispatch.h"

typedef struct {
    Object *object;
    uint32_t holder; /* its step; a root's is its own */
    uint32_t offset; /* of the holder's field */
} Step;

typedef struct {
    Arena *arena;
    VEC(Step) steps;
    uint32_t present;
    bool *is_seen; /* for each 8 bytes of the heap */
    VEC(const Class *) reported;
} Walk;

static void reach(Walk *walk, Object *object, uint32_t holder, uint32_t offset)
{
    bool *is_seen = object ? &walk->is_seen[((uintptr_t)object - heap_base()) / 8] : NULL;
    if (!is_seen || *is_seen)
        return;
    *is_seen = true;
    VEC_PUSH(walk->arena, walk->steps, (Step){object, holder, offset});
}

static void reach_root(Object **root, void *context)
{
    Walk *walk = context;
    reach(walk, *root, walk->steps.count, 0);
}

static void reach_field(Ref *field, void *context)
{
    Walk *walk = context;
    reach(walk, ref_decode(*field), walk->present,
          (uint32_t)((char *)field - (char *)walk->steps.items[walk->present].object));
}

static const char *field_name(Arena *arena, const Object *holder, uint32_t offset)
{
    bool is_static = object_class(holder) == known.Class && offset >= mirror_statics_offset();
    const Class *holder_class = is_static ? mirror_class(holder) : object_class(holder);
    CHECK(holder_class);
    for (const Class *c = holder_class; c; c = c->super)
        for (const Field *field = c->fields; field < c->fields + c->field_count; field++)
            if (field->offset == offset && is_static == !!(field->access & ACC_STATIC))
                return arena_printf(arena, "%s.%s", holder_class->name->text, field->name->text);
    return holder_class->name->text;
}

static void report(Walk *walk, const Class *c, const char *problem)
{
    VEC_EACH(reported, walk->reported)
        if (*reported == c)
            return;
    VEC_PUSH(walk->arena, walk->reported, c);
    const char *path = "";
    for (uint32_t at = walk->present; walk->steps.items[at].holder != at; at = walk->steps.items[at].holder) {
        Step step = walk->steps.items[at];
        path = arena_printf(walk->arena, "%s\n    from %s", path,
                            field_name(walk->arena, walk->steps.items[step.holder].object, step.offset));
    }
    snapshot_complain("%s %s%s", c->name->text, problem, path);
}

static bool is_part_of_process(const Class *c)
{
    return class_is_subtype((Class *)c, known.Thread) || c->name == SYM("java/lang/ThreadGroup") ||
           c->name == SYM("java/util/Properties") ||
           c->name == SYM("jdk/internal/loader/NativeLibraries$NativeLibraryImpl");
}

/* False if what the object holds would only repeat the complaint. */
static bool check(Walk *walk, const Object *object)
{
    const Class *c = object_class(object);
    Low loader =
        class_is_subtype((Class *)c, known.ClassLoader) ? OBJECT_FIELD(Low, object, offsets.ClassLoader_vmLoader) : 0;
    if (c->flags & CLASS_UNLOADABLE && c->loader != boot_loader)
        report(walk, c, "is a class of the training, but an instance is left");
    else if (loader && FROM_LOW(Loader, loader)->is_unloadable)
        report(walk, c, "is the loader of the training, but is left");
    else if (is_part_of_process(c))
        report(walk, c, "belongs to one process, but an instance is left");
    else if (!class_is_initialized(c))
        report(walk, c, "is not listed to stay initialised, but an instance is left");
    else
        return true;
    return false;
}

void leftovers_check(void)
{
    SCOPED_ARENA(arena);
    Walk walk = {.arena = &arena, .is_seen = ARENA_NEW(&arena, bool, heap_image_bytes() / 8)};
    loader_visit_roots(reach_root, &walk, false);
    for (; walk.present < walk.steps.count; walk.present++)
        if (check(&walk, walk.steps.items[walk.present].object))
            object_visit_fields(walk.steps.items[walk.present].object, reach_field, &walk);
}
