/* The type rules of field accesses and calls (JVMS 4.10.1.9), with the protected check (JVMS 4.10.1.8). */
#include "vm/link/dispatch.h"
#include "vm/link/known.h"
#include "vm/verify/checker.h"

typedef struct {
    Type holder; /* TOP for invokedynamic */
    const Symbol *name, *descriptor;
    const Signature *signature;
} Member;

static Member member_at(Checker *k, uint32_t index, uint32_t tag_bits)
{
    const ConstantPool *pool = &k->class->pool;
    require_constant(k, index, tag_bits);
    bool has_holder = pool->tags[index] != CONSTANT_INVOKE_DYNAMIC;
    return (Member){has_holder ? type_of_class_constant(k, pool->entries[index].first) : TYPE_TOP,
                    pool_member_name(pool, index), pool_member_descriptor(pool, index), signature_of_member(k, index)};
}

static bool names_superclass(const Checker *k, Type type)
{
    for (const Class *ancestor = k->class->super; ancestor; ancestor = ancestor->super)
        if (LOW(ancestor->name) == type)
            return true;
    return false;
}

static bool is_protected_elsewhere(Checker *k, const Member *member)
{
    if (!names_superclass(k, member->holder))
        return false;
    Class *holder = type_load(k, member->holder);
    if (!class_is_subtype(k->class, holder))
        return false;
    if (member->descriptor->text[0] == '(') {
        const Method *method = class_lookup_method(holder, member->name, member->descriptor);
        return method && method->access & ACC_PROTECTED && !class_same_package(k->class, method->owner);
    }
    const Field *field = class_lookup_field(holder, member->name, member->descriptor);
    return field && field->access & ACC_PROTECTED && !class_same_package(k->class, field->owner);
}

/* A superclass's protected member in another package may be used only on objects of the current class. */
static bool passes_protected_check(Checker *k, const Member *member, Type object)
{
    Type current = LOW(k->class->name);
    if (object == current || !is_protected_elsewhere(k, member))
        return true;
    if (type_is_array(object))
        return member->holder == LOW(known.Object->name) && member->name == SYM("clone");
    /* Anything is assignable to an interface, which must not open Object's protected methods to it. */
    return !(object == LOW(known.Object->name) && class_is_interface(k->class)) &&
           type_is_assignable(k, object, current);
}

void check_field_instruction(Checker *k, const uint8_t *instruction)
{
    Bytecode op = *instruction;
    uint32_t index = read_u2(instruction + 1);
    Member field = member_at(k, index, 1 << CONSTANT_FIELDREF);
    if (type_is_array(field.holder))
        reject(k, "Expecting reference to class in class %s at constant pool index %u",
               class_external_name(k->method_arena, k->class), index);
    if (op == BC_PUTSTATIC || op == BC_PUTFIELD)
        pop_type(k, field.signature->result);
    if (op == BC_GETFIELD || op == BC_PUTFIELD) {
        Type object = pop_type(k, op == BC_GETFIELD ? field.holder : TYPE_TOP);
        /* A constructor may set its class's own fields before it calls another. */
        if (object == TYPE_UNINITIALIZED_THIS && field.holder == LOW(k->class->name) &&
            class_declared_field(k->class, field.name, field.descriptor))
            object = field.holder;
        if (!type_is_assignable(k, object, field.holder))
            reject(k, "Bad type on operand stack in putfield");
        if (!passes_protected_check(k, &field, object))
            reject(k, "Bad access to protected data in %s", op == BC_GETFIELD ? "getfield" : "putfield");
    }
    if (op == BC_GETSTATIC || op == BC_GETFIELD)
        push_type(k, field.signature->result);
}

static void check_constructor_call(Checker *k, const Member *constructor)
{
    TypeFrame *frame = &k->frame;
    Type object = pop_type(k, TYPE_ANY_REFERENCE), initialized = LOW(k->class->name);
    if (object == TYPE_UNINITIALIZED_THIS) {
        if (constructor->holder != initialized && constructor->holder != LOW(k->class->super->name))
            reject(k, "Bad <init> method call");
    } else if (object >= TYPE_UNINITIALIZED && !type_is_named(object)) {
        initialized = type_of_class_constant(k, read_u2(k->method->bytecode + (object - TYPE_UNINITIALIZED) + 1));
        if (constructor->holder != initialized)
            reject(k, "Call to wrong <init> method");
        if (!passes_protected_check(k, constructor, initialized))
            reject(k, "Bad access to protected <init> method");
    } else {
        reject(k, "Bad operand type when invoking <init>");
    }
    locals_replace(k, object, initialized);
    for (uint32_t i = 0; i < frame->stack_count; i++)
        if (frame->stack[i] == object)
            frame->stack[i] = initialized;
    /* The constructor may throw with the object half built, so a handler must suit this state as well as the last. */
    check_handlers(k);
    if (object == TYPE_UNINITIALIZED_THIS)
        frame->this_is_uninitialized = false;
}

static void check_special_holder(Checker *k, Type holder, bool is_interface_reference)
{
    const Class *c = k->class;
    if (holder == LOW(c->name) || (c->super && holder == LOW(c->super->name)))
        return;
    for (uint32_t i = 0; i < c->interface_count; i++)
        if (holder == LOW(c->interfaces[i]->name))
            return;
    if (!type_is_assignable(k, LOW(c->name), holder))
        reject(k, "Bad invokespecial instruction: current class isn't assignable to reference class.");
    if (is_interface_reference || !names_superclass(k, holder))
        reject(k, "Bad invokespecial instruction: interface method to invoke is not in a direct superinterface.");
}

static uint32_t callable_tags(const Checker *k, Bytecode op)
{
    if (op == BC_INVOKEDYNAMIC)
        return 1 << CONSTANT_INVOKE_DYNAMIC;
    if (op == BC_INVOKEINTERFACE)
        return 1 << CONSTANT_INTERFACE_METHODREF;
    bool may_be_in_interface = op != BC_INVOKEVIRTUAL && k->class->major_version >= 52;
    return 1U << CONSTANT_METHODREF | (uint32_t)may_be_in_interface << CONSTANT_INTERFACE_METHODREF;
}

static void check_extra_operands(Checker *k, const uint8_t *instruction, const Signature *signature)
{
    if (*instruction == BC_INVOKEINTERFACE && instruction[3] != signature->slot_count + 1)
        reject(k, "Inconsistent args count operand in invokeinterface");
    if (*instruction == BC_INVOKEINTERFACE && instruction[4])
        reject(k, "Fourth operand byte of invokeinterface must be zero");
    if (*instruction == BC_INVOKEDYNAMIC && read_u2(instruction + 3))
        reject(k, "Third and fourth operand bytes of invokedynamic must be zero");
}

void check_invoke_instruction(Checker *k, const uint8_t *instruction)
{
    Bytecode op = *instruction;
    uint32_t index = read_u2(instruction + 1);
    Member method = member_at(k, index, callable_tags(k, op));
    check_extra_operands(k, instruction, method.signature);
    bool constructs = method.name->text[0] == '<';
    if (constructs && (op != BC_INVOKESPECIAL || method.name != SYM("<init>")))
        reject(k, "Illegal call to internal method");
    if (!constructs && op == BC_INVOKESPECIAL)
        check_special_holder(k, method.holder, k->class->pool.tags[index] == CONSTANT_INTERFACE_METHODREF);

    for (uint32_t i = method.signature->count; i > 0; i--)
        pop_type(k, method.signature->parameters[i - 1]);
    if (constructs)
        check_constructor_call(k, &method);
    else if (op == BC_INVOKESPECIAL)
        pop_type(k, LOW(k->class->name));
    else if (op == BC_INVOKEINTERFACE)
        pop_type(k, method.holder);
    else if (op == BC_INVOKEVIRTUAL && !passes_protected_check(k, &method, pop_type(k, method.holder)))
        reject(k, "Bad access to protected data in invokevirtual");
    if (method.signature->result != TYPE_TOP)
        push_type(k, method.signature->result);
}
