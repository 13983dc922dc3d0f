/* Fields, arrays, allocation and type tests, with Java's checks. */
#include <string.h>

#include "jit/build/builder.h"
#include "jit/build/reflection.h"
#include "vm/link/dispatch.h"
#include "vm/link/known.h"
#include "vm/link/loader.h"

/* The verifier lets any object pass for an interface, so a type that names one is no more than a guess. */
static Class *loaded_class(View *view, const Class *context, const char *descriptor, bool is_guess)
{
    if (descriptor[0] == '[') {
        Class *component = loaded_class(view, context, descriptor + 1, is_guess);
        return component ? view_array_class(view, component) : NULL;
    }
    if (descriptor[0] != 'L')
        return class_primitive(kind_of_descriptor(descriptor[0]));
    const Symbol *name = symbol_intern(descriptor + 1, strcspn(descriptor + 1, ";"));
    Class *c = class_find_loaded(context->loader, name);
    if (!c && strncmp(name->text, "java/", strlen("java/")) == 0)
        c = class_find_loaded(boot_loader, name);
    if (is_guess || !c || !class_is_interface(c))
        c = view_loaded_class(view, context, name, c);
    return c && class_is_interface(c) && !is_guess ? NULL : c;
}

RefType declared_type(const Builder *b, const Class *context, const char *descriptor)
{
    return (RefType){.klass = kind_of_descriptor(descriptor[0]) == KIND_REF
                                  ? loaded_class(b->view, context, descriptor, false)
                                  : NULL};
}

static MemoryOrder field_order(const Field *field)
{
    return field->access & ACC_VOLATILE ? ORDER_SEQUENTIAL : ORDER_PLAIN;
}

/* What a final field holds now, or was given in this compilation, if it is worth knowing; otherwise NULL. */
static Node *likely_final_value(Builder *b, const Field *field, const Node *object)
{
    if ((field->access & (ACC_FINAL | ACC_STATIC)) != ACC_FINAL || !b->path.block ||
        !may_speculate_here(b, REASON_TYPE_PROFILE))
        return NULL;
    const Object *constant = node_object(object);
    if (constant && field->kind == KIND_REF && class_is_subtype(object_class(constant), field->owner)) {
        Object *value = view_reference(b->view, constant, field->offset);
        return value ? graph_object(b->graph, value) : NULL;
    }
    Node *value = fresh_last_stored(b, object, field->offset);
    if (!value || value->type != TYPE_REF)
        return value && value->op == IR_CONSTANT && ir_type_is_integer(value->type) ? value : NULL;
    RefType type = simplify_type(b->simplifier, b->path.block, value);
    return type.is_exact && !class_is_array(type.klass) ? value : NULL;
}

Node *build_get_field(Builder *b, Field *field, Node *object)
{
    emit_null_check(b, object);
    Node *established = b->member_use ? member_use_field(b, field, object) : NULL;
    if (established)
        return established;
    Node *stored = field_order(field) == ORDER_PLAIN ? fresh_value(b, object, field->offset, field->kind) : NULL;
    if (stored)
        return stored;
    Object *constant = node_object(object);
    if (constant && may_guess_at_all(b->c, REASON_CALL_SITE) && field->owner == known.CallSite &&
        field->offset == offsets.CallSite_target) {
        Object *target = view_reference(b->view, constant, field->offset);
        if (target) {
            assume(b, ASSUME_TARGET, constant, target);
            return graph_object(b->graph, target);
        }
    }
    Node *loaded = EMIT_NODE(b,
                             NODE(LOAD_FIELD, ir_type_of(field->kind), .field = field, .order = field_order(field),
                                  .ref_type = declared_type(b, field->owner, field->descriptor->text)),
                             object);
    /* Reflection can change a final field, hence the guard. It goes if the object turns out not to escape. */
    Node *likely = loaded->op == IR_LOAD_FIELD ? likely_final_value(b, field, object) : NULL;
    if (!likely)
        return loaded;
    emit_guard(b, emit_compare(b, loaded, CONDITION_EQ, likely), true, REASON_TYPE_PROFILE);
    return likely;
}

void build_put_field(Builder *b, Field *field, Node *object, Node *value)
{
    emit_null_check(b, object);
    EMIT_NODE(b, NODE(STORE_FIELD, TYPE_VOID, .field = field, .order = field_order(field)), object, value);
}

/* Returns the array's class, as far as it is known. */
static Class *check_element(Builder *b, Node *array, Node *index)
{
    emit_null_check(b, array);
    Node *length = EMIT_NODE(b, NODE(LENGTH, TYPE_I32, ), array);
    emit_check(b, emit_compare(b, index, CONDITION_BELOW, length), REASON_RANGE_CHECK, HELPER_THROW_ARRAY_INDEX, index,
               length);
    Class *c = b->path.block ? simplify_type(b->simplifier, b->path.block, array).klass : NULL;
    return c && class_is_array(c) ? c : NULL;
}

Node *build_get_element(Builder *b, Kind kind, Node *array, Node *index)
{
    const Class *array_class = check_element(b, array, index);
    Node *stored = index->op == IR_CONSTANT ? fresh_value(b, array, (uint32_t)index->number, kind) : NULL;
    if (stored)
        return stored;
    Class *component = array_class && kind == KIND_REF ? array_class->component : NULL;
    RefType type = {.klass = component && !class_is_interface(component) ? component : NULL};
    return EMIT_NODE(b, NODE(LOAD_ELEMENT, ir_type_of(kind), .kind = kind, .ref_type = type), array, index);
}

#define NON_NULL_PROBABILITY 0.9F

/* For the `guess` pass: the class that most objects at this test have had, if the test is a dear one; or NULL. */
static Class *usual_class(Builder *b, const Class *tested_for)
{
    const InsnInfo *info = &b->scope->code->info[b->scope->index];
    Cell *cell = info->op == RC_CHECK_CAST || info->op == RC_INSTANCE_OF ? current_cell(b) : NULL;
    SeenClass seen[PROFILED_CLASSES];
    if (!cell || tested_for->display_index != NOT_IN_DISPLAY || !view_seen_classes(b->view, cell, seen) ||
        seen->count < cell->other_count)
        return NULL;
    depend_on(b, seen->klass);
    return seen->klass;
}

/* Where the class hierarchy allows it, one comparison does, and shows the object's exact class. */
static Node *emit_is_instance(Builder *b, Node *object, Node *klass)
{
    Node *actual = emit_class_of(b, object), *is_subtype = emit_is_subtype(b, actual, klass);
    bool is_open = is_subtype->op == IR_IS_SUBTYPE && klass->op == IR_CLASS && b->c->may_speculate;
    Class *only = is_open && !class_is_array(klass->klass) ? assume_only_class(b, klass->klass) : NULL;
    if (is_open && !only && !is_subtype->klass)
        is_subtype->klass = usual_class(b, klass->klass);
    return only ? emit_compare(b, actual, CONDITION_EQ, graph_class(b->graph, only)) : is_subtype;
}

/* A phi counts if it may have come from one, as a list's array has unless it has just grown. */
static bool is_from_field(const Node *array)
{
    for (uint32_t i = 0; array->op == IR_PHI && i < array->input_count; i++)
        if (array->inputs[i]->op == IR_LOAD_FIELD)
            return true;
    return array->op == IR_LOAD_FIELD;
}

/* An array in a field nearly always has just the class that the field declares, which makes the check a constant. */
static void speculate_on_array(Builder *b, Node *array, Class *declared)
{
    if (!declared && array->op == IR_LOAD_FIELD && b->c->tier == 4 && array->field->descriptor->text[0] == '[')
        declared = loaded_class(b->view, array->field->owner, array->field->descriptor->text, true);
    bool is_plausible = declared && (is_from_field(array) || declared->component != known.Object);
    if (is_plausible && may_speculate_here(b, REASON_TYPE_PROFILE))
        emit_guard(b, emit_compare(b, emit_class_of(b, array), CONDITION_EQ, graph_class(b->graph, declared)), true,
                   REASON_TYPE_PROFILE);
}

static void check_array_store(Builder *b, Node *array, Class *array_class, Node *value)
{
    if (node_is_constant(value, 0))
        return;
    speculate_on_array(b, array, array_class);
    Node *actual = emit_class_of(b, array), *plain = graph_class(b->graph, known.ObjectArray);
    if (actual == plain)
        return;
    Join join = {0};
    if (b->c->tier == 4 && (!array_class || array_class == known.ObjectArray)) {
        Path narrower = path_split(b, emit_compare(b, actual, CONDITION_EQ, plain), 0.5F);
        join_arrive(b, &join, NULL);
        b->path = narrower;
    }
    Path if_null = path_split(b, emit_is_non_null(b, value), NON_NULL_PROBABILITY);
    Node *component = EMIT_NODE(b, NODE(COMPONENT, TYPE_I32, ), actual);
    emit_check(b, emit_is_instance(b, value, component), REASON_CLASS_CHECK, HELPER_THROW_ARRAY_STORE, value, NULL);
    join_arrive(b, &join, NULL);
    b->path = if_null;
    join_arrive(b, &join, NULL);
    join_merge_value(b, &join, TYPE_VOID);
}

/* JVMS bastore: a boolean array takes only the lowest bit. */
static Node *byte_to_store(Builder *b, Node *array, const Class *array_class, Node *value)
{
    if (array_class && array_class->element_kind == KIND_BYTE)
        return value;
    Node *bit = emit_binary(b, IR_AND, value, int_constant(b, 1));
    if (array_class || bit == value)
        return bit;
    Node *is_boolean = emit_compare(b, emit_class_of(b, array), CONDITION_EQ,
                                    graph_class(b->graph, class_primitive_array(KIND_BOOLEAN)));
    return EMIT_NODE(b, NODE(SELECT, TYPE_I32, ), is_boolean, bit, value);
}

void build_put_element(Builder *b, Kind kind, Node *array, Node *index, Node *value)
{
    state_to_resume(b); /* made before any split, so that it outlives the merge */
    Class *array_class = check_element(b, array, index);
    if (kind == KIND_REF)
        check_array_store(b, array, array_class, value);
    if (kind == KIND_BYTE)
        value = byte_to_store(b, array, array_class, value);
    EMIT_NODE(b, NODE(STORE_ELEMENT, TYPE_VOID, .kind = kind), array, index, value);
}

Node *build_new(Builder *b, Class *c)
{
    RefType type = exact_type(c);
    if (c->flags & CLASS_FINALIZABLE)
        return emit_call(b, NODE(CALL_RUNTIME, TYPE_REF, .number = HELPER_NEW, .ref_type = type), 1,
                         (Node *[]){graph_class(b->graph, c)});
    return emit(b, NODE(NEW, TYPE_REF, .klass = c, .ref_type = type, .state = state_to_resume(b)), 0, NULL);
}

Node *build_new_array(Builder *b, Class *array_class, Node *length)
{
    emit_check(b, emit_compare(b, length, CONDITION_GE, int_constant(b, 0)), REASON_ARITHMETIC, HELPER_NEW_ARRAY,
               graph_class(b->graph, array_class), length);
    return EMIT_NODE(b,
                     NODE(NEW_ARRAY, TYPE_REF, .klass = array_class, .ref_type = exact_type(array_class),
                          .state = state_to_resume(b)),
                     length);
}

Node *build_instance_of(Builder *b, Node *object, Node *klass)
{
    Join join = {0};
    Path if_null = path_split(b, emit_is_non_null(b, object), NON_NULL_PROBABILITY);
    join_arrive_with(b, &join, emit_is_instance(b, object, klass));
    b->path = if_null;
    join_arrive_with(b, &join, int_constant(b, 0));
    return join_merge_value(b, &join, TYPE_I32);
}

/* A test that never saw null needs no branch, and one for an interface is far cheaper for a single class. */
static void speculate_on_tested(Builder *b, Node *object, Class *c)
{
    Cell *cell = current_cell(b);
    SeenClass seen[PROFILED_CLASSES];
    if (!b->path.block || !cell || !cell->class_count || !may_speculate_here(b, REASON_TYPE_PROFILE) ||
        cell->marks & MARK_NULL_SEEN)
        return;
    if (simplify_truth(b->simplifier, b->path.block, emit_is_non_null(b, object)) == TRUTH_FALSE)
        return;
    emit_guard(b, emit_is_non_null(b, object), true, REASON_TYPE_PROFILE);
    Node *klass = emit_class_of(b, object);
    if (!cell->other_count && c->display_index == NOT_IN_DISPLAY && klass->op != IR_CLASS &&
        view_seen_classes(b->view, cell, seen))
        emit_guard(b, emit_compare(b, klass, CONDITION_EQ, graph_class(b->graph, seen->klass)), true,
                   REASON_TYPE_PROFILE);
}

Node *build_type_test(Builder *b, Node *object, Class *c, bool is_cast)
{
    const Scope *scope = b->scope;
    if (profiles_here(b))
        EMIT_NODE(b, NODE(PROFILE_TYPE, TYPE_VOID, .method = scope->method, .number = scope->index), object);
    RefType type = simplify_type(b->simplifier, b->path.block, object);
    if (type.klass && class_is_subtype(type.klass, c))
        return is_cast ? NULL : emit_is_non_null(b, object);
    state_to_resume(b);
    if (!is_cast && current_cell(b) && current_cell(b)->other_count)
        speculate_on_argument(b, object);
    speculate_on_tested(b, object, c);
    if (!is_cast)
        return build_instance_of(b, object, graph_class(b->graph, c));

    Join join = {0};
    Path if_null = path_split(b, emit_is_non_null(b, object), NON_NULL_PROBABILITY);
    Node *klass = graph_class(b->graph, c);
    emit_check(b, emit_is_instance(b, object, klass), REASON_CLASS_CHECK, HELPER_THROW_CLASS_CAST, object, klass);
    join_arrive(b, &join, NULL);
    b->path = if_null;
    join_arrive(b, &join, NULL);
    return join_merge_value(b, &join, TYPE_VOID);
}
