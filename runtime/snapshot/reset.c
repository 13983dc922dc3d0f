/* Takes back what the training did to classes that the snapshot does not keep initialised. Such a class stays loaded,
 * linked and translated, and its initialiser runs again at its first use in a restored VM. */
#include <string.h>

#include "runtime/snapshot/internal.h"
#include "vm/classfile/attributes.h"
#include "vm/classfile/bytecodes.h"
#include "vm/code/quicken.h"
#include "vm/interp/call.h"
#include "vm/link/dispatch.h"
#include "vm/link/dormant.h"
#include "vm/link/mirror.h"

enum { ASSERTION_INITIALIZER_BYTES = 18 }; /* the most that javac makes to set $assertionsDisabled */

static bool is_stateless(const Class *c)
{
    size_t harmless_bytes = 0;
    for (const Field *field = c->fields; field < c->fields + c->field_count; field++) {
        bool is_constant = field->access & ACC_FINAL && attribute_get(field->attributes, ATTRIBUTE_ConstantValue).data;
        if (field->name == SYM("$assertionsDisabled"))
            harmless_bytes = ASSERTION_INITIALIZER_BYTES;
        else if (field->access & ACC_STATIC && !is_constant)
            return false;
    }
    const Method *initializer = class_declared_method(c, SYM("<clinit>"), SYM("()V"));
    return !initializer || initializer->bytecode_length <= harmless_bytes;
}

/* The static fields of generated classes hold only their class data. */
static bool is_generated(const Class *c)
{
    return c->flags & CLASS_HIDDEN || (c->super && c->super->name == SYM("java/lang/invoke/BoundMethodHandle"));
}

bool class_stays_initialized(const Class *c)
{
    if (c->loader != boot_loader || (!is_generated(c) && !is_stateless(c) && !class_is_listed(c)))
        return false;
    if (class_is_interface(c))
        return true;
    for (uint32_t i = 0; i < c->all_interface_count; i++)
        if (c->all_interfaces[i]->flags & CLASS_DECLARES_DEFAULTS && !class_stays_initialized(c->all_interfaces[i]))
            return false;
    return !c->super || class_stays_initialized(c->super);
}

/* Calls `visit` with the place of each listed field. "a.b" is the field b of the object in the static field a. */
static void visit_fields(Thread *t, const NameList *table, void (*visit)(Thread *t, void *place, Kind kind))
{
    SCOPED_ARENA(arena);
    for (const NameList *list = table; list->owner; list++) {
        for (char *rest = arena_printf(&arena, "%s", list->names); rest;) {
            char *path = strsep(&rest, " ");
            const Field *field = known_field(t, list->owner, strsep(&path, "."));
            char *place = (char *)field->owner->mirror + field->offset;
            for (Object *holder; path && (holder = value_load(place, KIND_REF).ref);) {
                field = known_field(t, object_class(holder)->name->text, strsep(&path, "."));
                place = (char *)holder + field->offset;
            }
            if (!path)
                visit(t, place, field->kind);
        }
    }
}

static void empty(Thread *t, void *place, Kind kind)
{
    Object *collection = value_load(place, kind).ref;
    if (collection)
        java_call(t, class_lookup_method(object_class(collection), SYM("clear"), SYM("()V")),
                  ARGS(REF_VALUE(collection)));
}

static void forget(UNUSED Thread *t, void *place, Kind kind)
{
    value_store(place, kind, NO_VALUE);
}

void reset_collections(Thread *t)
{
    visit_fields(t, emptied_fields, empty);
}

/* These caches hold members whose accessors take initialisation for granted, and the constants of enums. */
static void forget_reflection(Thread *t, const Class *c)
{
    static const char *const caches[] = {"reflectionData", "cachedConstructor", "annotationData",
                                         "annotationType", "enumConstants",     "enumConstantDirectory"};
    for (size_t i = 0; i < COUNT_OF(caches); i++)
        object_set_ref(c->mirror, known_field(t, "java/lang/Class", caches[i])->offset, NULL);
}

/* A handle remembers its last conversion, whose type may name a class of the training. */
static void forget_conversion(Object *object, void *cache)
{
    if (class_is_subtype(object_class(object), known.MethodHandle))
        object_set_ref(object, ((const Field *)cache)->offset, NULL);
}

void reset_classes(Thread *t)
{
    heap_visit_objects(forget_conversion, known_field(t, "java/lang/invoke/MethodHandle", "asTypeSoftCache"));
    visit_fields(t, forgotten_fields, forget);
    for (Class *c = NULL; next_loaded_class(&c);) {
        forget_reflection(t, c);
        if (c->state == CLASS_INITIALIZING || c->state == CLASS_ERRONEOUS || c->resolution_errors)
            snapshot_complain("the training failed to link or initialise %s", c->name->text);
        if (!class_is_initialized(c) || class_stays_initialized(c))
            continue;
        memset((char *)c->mirror + mirror_statics_offset(), 0, c->static_bytes);
        c->state = CLASS_LINKED;
    }
}

/* The class that an instruction was found not to have to initialise any more; otherwise NULL. */
static const Class *class_taken_for_initialized(const Method *method, uint32_t index)
{
    const Insn *insn = &method->code->insns[index];
    const InsnInfo *info = &method->code->info[index];
    if (info->variant == VARIANT_UNRESOLVED)
        return NULL;
    switch (info->op) {
    case RC_GET_STATIC:
    case RC_PUT_STATIC: return ((const Field *)pool_resolved(&method->owner->pool, info->pool_index))->owner;
    case RC_NEW: return FROM_LOW(const Class, insn->x);
    case RC_CALL:
        return method->bytecode[info->bci] == BC_INVOKESTATIC ? FROM_LOW(Method, insn_call(insn)->method)->owner : NULL;
    default: return NULL;
    }
}

static void unquicken(Method *method)
{
    RegisterCode *code = method->code;
    for (uint32_t i = 0; i < code->insn_count; i++) {
        const Class *used = class_taken_for_initialized(method, i);
        if (!used || class_is_initialized(used))
            continue;
        if (method->name == SYM("<clinit>") && class_is_initialized(method->owner) && !class_is_mended(method->owner))
            snapshot_complain("%s is listed, but its initialiser uses %s, which is not", method->owner->name->text,
                              used->name->text);
        code->info[i].variant = VARIANT_UNRESOLVED;
    }
    handlers_choose(code, 0, code->insn_count, false);
}

void reset_methods(void)
{
    for (Class *c = NULL; next_loaded_class(&c);) {
        class_restart_countdowns(c);
        for (Method *method = c->methods; method < c->methods + c->method_count; method++) {
            method->jni_index = 0;
            if (method->code)
                unquicken(method);
            /* Any other entry leads to C, which prepares itself in a method's first call. */
            if (!method->code || method->slot_entry != method->code->insns)
                method_use_interpreter(method);
        }
    }
}
