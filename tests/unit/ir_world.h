/* A few hand-made classes and objects, so that tests of the IR need no booted VM.
 *
 *   class A { int i, j; byte b; boolean z; long l; double d; Object o; final int fin; @Stable int[][] table;
 *             static final int K, ZERO; static int counter; }
 *   class B extends A implements I {}    final class F extends A {}    class Other {}    interface I {}
 *   record R(int x, int y)               class Finalized, Weak extends Reference, Uninitialized { static final int K; }
 *
 * Every method name resolves to A.m()V. */
#ifndef KILN_IR_WORLD_H
#define KILN_IR_WORLD_H
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "jit/ir/text.h"
#include "jit/ir/verify.h"
#include "vm/base/metadata.h"
#include "vm/link/mirror.h"

enum { WORLD_OBJECT_BYTES = 256, WORLD_MAX_FIELDS = 16, WORLD_STATICS_OFFSET = 128 };

static struct {
    Class *classes[32];
    uint32_t class_count;
    Object *objects[64];
    const char *object_names[64];
    uint32_t object_count;
    Method *method;
    char *heap_top;
} world;

static Object *world_object(const char *name, Class *c)
{
    Object *object = (Object *)(world.heap_top += WORLD_OBJECT_BYTES);
    object->klass = LOW(c);
    world.object_names[world.object_count] = name;
    return world.objects[world.object_count++] = object;
}

static Class *world_class(const char *name, Class *super, uint16_t access)
{
    Class *c = world.classes[world.class_count++] = METADATA_NEW(Class, 1);
    const char *slash = strrchr(name, '/');
    c->name = symbol_of(name);
    c->package = symbol_intern(name, slash ? (size_t)(slash - name) : 0);
    c->super = super;
    c->access = access;
    c->state = CLASS_INITIALIZED;
    c->instance_bytes = sizeof(Object);
    c->fields = METADATA_NEW(Field, WORLD_MAX_FIELDS);
    c->cache.entries = LOW(METADATA_NEW(ClassCacheEntry, 1));
    if (super)
        memcpy(c->display, super->display, sizeof c->display);
    c->display_index = access & ACC_INTERFACE ? NOT_IN_DISPLAY : super ? super->display_index + 1 : 0;
    if (c->display_index != NOT_IN_DISPLAY)
        c->display[c->display_index] = LOW(c);
    return c;
}

static Class *world_array_class(const char *name, Class *display_parent, Class *component, Kind kind)
{
    Class *c = world_class(name, display_parent, ACC_FINAL | ACC_ABSTRACT);
    c->super = known.Object;
    c->component = component;
    c->element_kind = kind;
    c->element_shift = __builtin_ctz(kind_info[kind].size_bytes);
    return c;
}

static uint32_t world_field(Class *c, const char *name, const char *descriptor, uint16_t access, uint8_t field_flags)
{
    uint32_t offset = (access & ACC_STATIC ? WORLD_STATICS_OFFSET : sizeof(Object)) + c->field_count * 8;
    c->fields[c->field_count++] = (Field){.owner = c,
                                          .name = symbol_of(name),
                                          .descriptor = symbol_of(descriptor),
                                          .offset = offset,
                                          .access = access,
                                          .flags = field_flags,
                                          .kind = kind_of_descriptor(*descriptor)};
    return offset;
}

static void world_make_jdk(void)
{
    known.Object = world_class("java/lang/Object", NULL, 0);
    known.Class = world_class("java/lang/Class", known.Object, ACC_FINAL);
    offsets.Class_vmClass = world_field(known.Class, "vmClass", "I", 0, FIELD_INJECTED);
    known.String = world_class("java/lang/String", known.Object, ACC_FINAL);
    world_field(known.String, "coder", "B", ACC_FINAL, 0);
    known.System = world_class("java/lang/System", known.Object, ACC_FINAL);
    world_field(known.System, "out", "L;", ACC_STATIC | ACC_FINAL, FIELD_STABLE);
    known.Reference = world_class("java/lang/ref/Reference", known.Object, 0);
    offsets.Reference_referent = world_field(known.Reference, "referent", "L;", 0, 0);
    known.CallSite = world_class("java/lang/invoke/CallSite", known.Object, 0);
    offsets.CallSite_target = world_field(known.CallSite, "target", "L;", ACC_FINAL, 0);
    known.LambdaForm = world_class("java/lang/invoke/LambdaForm", known.Object, 0);
    offsets.LambdaForm_vmentry = world_field(known.LambdaForm, "vmentry", "L;", 0, 0);
    known.ObjectArray = world_array_class("[Object", known.Object, known.Object, KIND_REF);
}

static void *world_resolve(NameKind kind, const char *name, void *context UNUSED)
{
    if (kind == NAME_METHOD)
        return world.method;
    for (uint32_t i = 0; kind == NAME_OBJECT && i < world.object_count; i++)
        if (strcmp(world.object_names[i], name) == 0 || strtoull(name, NULL, 0) == (uintptr_t)world.objects[i])
            return world.objects[i];
    for (uint32_t i = 0; kind != NAME_OBJECT && i < world.class_count; i++) {
        Class *c = world.classes[i];
        if (kind == NAME_CLASS && symbol_is(c->name, name))
            return c;
        if (kind != NAME_FIELD || strncmp(name, c->name->text, c->name->length) != 0 || name[c->name->length] != '.')
            continue;
        for (uint32_t j = 0; j < c->field_count; j++)
            if (symbol_is(c->fields[j].name, name + c->name->length + 1))
                return &c->fields[j];
    }
    return NULL;
}

static void world_set(Object *object, const char *field_name, Value value)
{
    const Field *field = world_resolve(NAME_FIELD, field_name, NULL);
    value_store((char *)(object ? object : field->owner->mirror) + field->offset, field->kind, value);
}

static void world_make_objects(Class *a, Class *record, Class *ints, Class *int_arrays)
{
    for (uint32_t i = 0; i < world.class_count; i++) {
        Class *c = world.classes[i];
        c->mirror = world_object(c->name->text, known.Class);
        OBJECT_FIELD(Low, c->mirror, offsets.Class_vmClass) = LOW(c);
    }
    Object *object = world_object("a", a);
    Array *row = (Array *)world_object("row", ints), *table = (Array *)world_object("table", int_arrays);
    row->length = table->length = 2;
    ARRAY_DATA(int32_t, row)[0] = 11;
    array_set_ref(table, 0, &row->object);
    world_set(object, "A.table", (Value){.ref = &table->object});
    world_set(object, "A.fin", (Value){.i = 3});
    world_set(NULL, "A.K", (Value){.i = -7});
    world_set(NULL, "Uninitialized.K", (Value){.i = 8});
    world_set(NULL, "java/lang/System.out", (Value){.ref = object});
    world_set(world_object("record", record), "R.x", (Value){.i = 5});
    world_set(world_object("site", known.CallSite), "java/lang/invoke/CallSite.target", (Value){.ref = object});
    world_set(world_object("form", known.LambdaForm), "java/lang/invoke/LambdaForm.vmentry", (Value){.ref = object});
    world_object("string", known.String);
    Array *plain = (Array *)world_object("plain", ints);
    plain->length = ARRAY_DATA(int32_t, plain)[0] = 3;
}

static void world_init(void)
{
    metadata_init();
    reserve_fixed(CARD_TABLE_BASE, METADATA_BASE - CARD_TABLE_BASE, "cards");
    reserve_fixed(HEAP_BASE, 1 << 20, "objects");
    world.heap_top = (char *)HEAP_BASE;
    world_make_jdk();

    Class *a = world_class("A", known.Object, 0), *b = world_class("B", a, 0), *f = world_class("F", a, ACC_FINAL);
    b->all_interfaces = METADATA_NEW(Class *, b->all_interface_count = 1);
    b->all_interfaces[0] = world_class("I", known.Object, ACC_INTERFACE);
    static const char *const plain_fields[][2] = {{"i", "I"}, {"j", "I"}, {"b", "B"}, {"z", "Z"},
                                                  {"l", "J"}, {"d", "D"}, {"o", "L;"}};
    for (size_t i = 0; i < COUNT_OF(plain_fields); i++)
        world_field(a, plain_fields[i][0], plain_fields[i][1], 0, 0);
    world_field(a, "fin", "I", ACC_FINAL, 0);
    world_field(a, "table", "[[I", 0, FIELD_STABLE);
    world_field(a, "K", "I", ACC_STATIC | ACC_FINAL, 0);
    world_field(a, "ZERO", "I", ACC_STATIC | ACC_FINAL, 0);
    world_field(a, "counter", "I", ACC_STATIC, 0);
    world_class("Other", known.Object, 0);
    world_class("Weak", known.Reference, 0);
    world_class("Finalized", known.Object, 0)->flags = CLASS_FINALIZABLE;
    Class *record = world_class("R", known.Object, ACC_FINAL), *late = world_class("Uninitialized", known.Object, 0);
    record->flags = CLASS_RECORD;
    world_field(record, "x", "I", ACC_FINAL, 0);
    world_field(record, "y", "I", ACC_FINAL, 0);
    late->state = CLASS_INITIALIZING;
    world_field(late, "K", "I", ACC_STATIC | ACC_FINAL, 0);

    Class *int_class = world_class("int", NULL, ACC_FINAL | ACC_ABSTRACT);
    Class *ints = world_array_class("[I", known.Object, int_class, KIND_INT);
    world_array_class("[B", known.Object, world_class("byte", NULL, ACC_FINAL | ACC_ABSTRACT), KIND_BYTE);
    world_array_class("[F", world_array_class("[A", known.ObjectArray, a, KIND_REF), f, KIND_REF);
    world_make_objects(a, record, ints, world_array_class("[[I", known.ObjectArray, ints, KIND_REF));
    world.method = METADATA_NEW(Method, 1);
    world.method->owner = a;
    world.method->name = symbol_of("m");
    world.method->descriptor = symbol_of("()V");
}

static inline void world_verify(const Graph *graph, const char *when)
{
    const char *fault = graph_verify(graph);
    if (fault)
        cr_assert_fail("%s: %s\n%s", when, fault, graph_text(graph));
}

/* An ordered, verified graph. */
static inline Graph *world_parse(Arena *arena, const char *text, const char *title)
{
    const char *error;
    Graph *graph = graph_parse(arena, text, world_resolve, NULL, &error);
    if (!graph)
        cr_assert_fail("%s: %s", title, error);
    graph_order_blocks(graph);
    world_verify(graph, title);
    return graph;
}
#endif
