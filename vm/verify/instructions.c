/* The type rules of the instructions (JVMS 4.10.1.9), apart from those that name a field or a method. */
#include <stdlib.h>
#include <string.h>

#include "vm/link/known.h"
#include "vm/verify/checker.h"

/* In the order in which the instruction set has its typed loads, stores and returns. */
static const Type typed_forms[] = {TYPE_INT, TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE, TYPE_ANY_REFERENCE};
enum { SHORT_FORMS = 4 }; /* iload_0 to iload_3 */

static void push_slot(Checker *k, Type type)
{
    if (k->frame.stack_count == k->method->max_stack)
        reject(k, "Operand stack overflow");
    k->frame.stack[k->frame.stack_count++] = type;
}

static Type pop_slot(Checker *k, Type wanted)
{
    if (k->frame.stack_count == 0)
        reject(k, "Operand stack underflow");
    Type found = k->frame.stack[--k->frame.stack_count];
    if (!type_is_assignable(k, found, wanted))
        reject(k, "Bad type on operand stack");
    return found;
}

void push_type(Checker *k, Type type)
{
    push_slot(k, type);
    if (type_is_wide(type))
        push_slot(k, type_second_slot(type));
}

Type pop_type(Checker *k, Type wanted)
{
    if (type_is_wide(wanted))
        pop_slot(k, type_second_slot(wanted));
    return pop_slot(k, wanted);
}

void require_constant(Checker *k, uint32_t index, uint32_t tag_bits)
{
    const ConstantPool *pool = &k->class->pool;
    if (index == 0 || index >= pool->count)
        reject(k, "Illegal constant pool index %u in class %s", index, class_external_name(k->method_arena, k->class));
    if (!(tag_bits >> pool->tags[index] & 1))
        reject(k, "Illegal type at constant pool entry %u in class %s", index,
               class_external_name(k->method_arena, k->class));
}

static Type type_of_letter(const char *letter)
{
    return *letter == 'L' ? TYPE_ANY_REFERENCE : type_of_descriptor(letter);
}

/* For an instruction whose row in FOR_EACH_BYTECODE says all there is to say. */
static void apply_stack_effect(Checker *k, Bytecode op)
{
    const char *effect = bytecode_info[op].effect, *arrow = effect;
    while (*arrow != '>')
        arrow++;
    for (const char *popped = arrow; popped > effect;)
        pop_type(k, type_of_letter(--popped));
    if (arrow[1])
        push_type(k, type_of_letter(arrow + 1));
}

static Type read_local(Checker *k, uint32_t index, Type wanted)
{
    if (index + type_is_wide(wanted) >= k->method->max_locals)
        reject(k, type_is_wide(wanted) ? "get long/double overflows locals" : "Local variable table overflow");
    const Type *local = &k->frame.locals[index];
    if (!type_is_assignable(k, local[0], wanted) || (type_is_wide(wanted) && local[1] != type_second_slot(wanted)))
        reject(k, "Bad local variable type");
    return *local;
}

static void write_local(Checker *k, uint32_t index, Type type)
{
    TypeFrame *frame = &k->frame;
    uint32_t last = index + type_is_wide(type);
    if (last >= k->method->max_locals)
        reject(k, "Local variable table overflow");
    if (frame->locals[index] == type)
        return;
    /* A long or double that loses one half loses both. */
    if (type_is_second_slot(frame->locals[index]))
        local_set(k, index - 1, TYPE_TOP);
    if (type_is_wide(frame->locals[last]))
        local_set(k, last + 1, TYPE_TOP);
    local_set(k, index, type);
    if (last > index)
        local_set(k, last, type_second_slot(type));
}

/* `op` is a load or a store with an explicit index, iinc or ret. */
static void check_local_access(Checker *k, uint32_t op, uint32_t index)
{
    if (op == BC_RET)
        reject(k, "Bad instruction: %02x", op);
    if (op == BC_IINC)
        read_local(k, index, TYPE_INT);
    else if (op < BC_ISTORE)
        push_type(k, read_local(k, index, typed_forms[op - BC_ILOAD]));
    else
        write_local(k, index, pop_type(k, typed_forms[op - BC_ISTORE]));
}

static void check_array_access(Checker *k, Bytecode op)
{
    /* The element descriptors that each instruction accepts, in the instruction set's order. */
    static const char *const accepted[] = {"I", "J", "F", "D", "L[", "BZ", "C", "S"};
    bool stores = op >= BC_IASTORE;
    const char *elements = accepted[op - (stores ? BC_IASTORE : BC_IALOAD)];
    Type element = *elements == 'L' ? LOW(known.Object->name) : type_of_descriptor(elements);
    if (stores)
        pop_type(k, element);
    pop_type(k, TYPE_INT);
    Type array = pop_type(k, TYPE_ANY_REFERENCE);
    if (array != TYPE_NULL && !(type_is_array(array) && strchr(elements, type_name(array)->text[1])))
        reject(k, "Bad type on operand stack in %s", mnemonic(k, op));
    if (!stores)
        push_type(k, op != BC_AALOAD ? element : array == TYPE_NULL ? TYPE_NULL : type_component(array));
}

/* The pop, dup and swap instructions move groups of slots, and no group may split a long or double. */
static Type *take_groups(Checker *k, uint32_t upper_slots, uint32_t lower_slots)
{
    TypeFrame *frame = &k->frame;
    uint32_t total = upper_slots + lower_slots;
    for (uint32_t depth = 1; depth <= total; depth++) {
        if (depth > frame->stack_count)
            reject(k, "Operand stack underflow");
        Type type = frame->stack[frame->stack_count - depth];
        if (type == TYPE_TOP || (type_is_second_slot(type) && (depth == upper_slots || depth == total)))
            reject(k, "Bad type on operand stack");
    }
    return frame->stack + frame->stack_count - total;
}

static void check_duplicate(Checker *k, uint32_t copied_slots, uint32_t skipped_slots)
{
    Type *first = take_groups(k, copied_slots, skipped_slots);
    for (uint32_t i = 0; i < copied_slots; i++)
        push_slot(k, TYPE_TOP);
    memmove(first + copied_slots, first, (copied_slots + skipped_slots) * sizeof(Type));
    memcpy(first, first + copied_slots + skipped_slots, copied_slots * sizeof(Type));
}

static void check_swap(Checker *k)
{
    Type *pair = take_groups(k, 1, 1), lower = pair[0];
    pair[0] = pair[1];
    pair[1] = lower;
}

static void check_load_constant(Checker *k, uint32_t index, bool is_wide)
{
    enum {
        WIDE_TAGS = 1 << CONSTANT_LONG | 1 << CONSTANT_DOUBLE,
        NARROW_TAGS = 1 << CONSTANT_INTEGER | 1 << CONSTANT_FLOAT | 1 << CONSTANT_STRING | 1 << CONSTANT_CLASS |
                      1 << CONSTANT_METHOD_HANDLE | 1 << CONSTANT_METHOD_TYPE,
    };
    require_constant(k, index, (is_wide ? WIDE_TAGS : NARROW_TAGS) | 1 << CONSTANT_DYNAMIC);
    Type type;
    switch (k->class->pool.tags[index]) {
    case CONSTANT_INTEGER: type = TYPE_INT; break;
    case CONSTANT_FLOAT: type = TYPE_FLOAT; break;
    case CONSTANT_LONG: type = TYPE_LONG; break;
    case CONSTANT_DOUBLE: type = TYPE_DOUBLE; break;
    case CONSTANT_STRING: type = LOW(known.String->name); break;
    case CONSTANT_CLASS: type = LOW(known.Class->name); break;
    case CONSTANT_METHOD_HANDLE: type = LOW(known.MethodHandle->name); break;
    case CONSTANT_METHOD_TYPE: type = LOW(SYM("java/lang/invoke/MethodType")); break;
    default: type = signature_of_member(k, index)->result; break;
    }
    if (type_is_wide(type) != is_wide)
        require_constant(k, index, 0);
    push_type(k, type);
}

static void check_jump(Checker *k, int64_t target_bci)
{
    if (llabs(target_bci - k->frame.bci) > UINT16_MAX)
        reject(k, "Illegal target of jump or branch (bci %u + offset %d)", k->frame.bci,
               (int)(target_bci - k->frame.bci));
    StackMap *map = stack_map_at(k, target_bci);
    if (!map)
        reject(k, "Expecting a stackmap frame at branch target %d", (int)target_bci);
    if (!frame_is_assignable(k, k->frame.stack, k->frame.stack_count, map))
        reject(k, "Inconsistent stackmap frames at branch target %d", (int)target_bci);
}

static void check_switch(Checker *k)
{
    const uint8_t *code = k->method->bytecode;
    uint32_t bci = k->frame.bci, count = bytecode_switch_count(code, bci);
    for (uint32_t padding = bci + 1; padding % 4 && k->class->major_version < 51; padding++)
        if (code[padding])
            reject(k, "Nonzero padding byte in lookupswitch or tableswitch");
    for (uint32_t i = 1; i < count; i++)
        if (bytecode_switch_case(code, bci, i - 1).key >= bytecode_switch_case(code, bci, i).key)
            reject(k, "Bad lookupswitch instruction");
    pop_type(k, TYPE_INT);
    check_jump(k, bytecode_switch_case(code, bci, count).target_bci);
    for (uint32_t i = 0; i < count; i++)
        check_jump(k, bytecode_switch_case(code, bci, i).target_bci);
}

static void check_return(Checker *k, Bytecode op)
{
    if (op == BC_RETURN) {
        if (k->result != TYPE_TOP)
            reject(k, "Method expects a return value");
        if (k->frame.this_is_uninitialized && k->method->name == SYM("<init>"))
            reject(k, "Constructor must call super() or this() before return");
        return;
    }
    Type returned = pop_type(k, typed_forms[op - BC_IRETURN]);
    if (k->result == TYPE_TOP)
        reject(k, "Method does not expect a return value");
    if (!type_is_assignable(k, returned, k->result))
        reject(k, "Bad return type");
}

static void check_new(Checker *k, uint32_t index)
{
    if (type_is_array(type_of_class_constant(k, index)))
        reject(k, "Illegal new instruction");
    /* An object left from an earlier pass through this instruction must not pass for the new one. */
    TypeFrame *frame = &k->frame;
    Type created = TYPE_UNINITIALIZED + frame->bci;
    for (uint32_t i = 0; i < frame->stack_count; i++)
        if (frame->stack[i] == created)
            reject(k, "Illegal new instruction");
    locals_replace(k, created, TYPE_TOP);
    push_type(k, created);
}

static void check_new_array(Checker *k, const uint8_t *instruction)
{
    Type array;
    uint32_t lengths = 1;
    if (*instruction == BC_NEWARRAY) {
        if (instruction[1] < KIND_BOOLEAN || instruction[1] > KIND_LONG)
            reject(k, "Illegal newarray instruction");
        array = LOW(symbol_intern((const char[]){'[', kind_info[instruction[1]].descriptor}, 2));
    } else if (*instruction == BC_ANEWARRAY) {
        array = type_array_of(k, type_of_class_constant(k, read_u2(instruction + 1)));
    } else {
        array = type_of_class_constant(k, read_u2(instruction + 1));
        lengths = instruction[3];
        if (!type_is_array(array))
            reject(k, "Illegal constant pool index in multianewarray instruction");
        if (lengths == 0 || lengths > strspn(type_name(array)->text, "["))
            reject(k, "Illegal dimension in multianewarray instruction: %u", lengths);
    }
    for (; lengths > 0; lengths--)
        pop_type(k, TYPE_INT);
    push_type(k, array);
}

static void check_array_length(Checker *k)
{
    Type array = pop_type(k, TYPE_ANY_REFERENCE);
    if (array != TYPE_NULL && !type_is_array(array))
        reject(k, "Bad type on operand stack in %s", mnemonic(k, BC_ARRAYLENGTH));
    push_type(k, TYPE_INT);
}

static void check_type_test(Checker *k, const uint8_t *instruction)
{
    Type tested = type_of_class_constant(k, read_u2(instruction + 1));
    pop_type(k, LOW(known.Object->name));
    push_type(k, *instruction == BC_CHECKCAST ? tested : TYPE_INT);
}

bool check_instruction(Checker *k)
{
    const uint8_t *instruction = k->method->bytecode + k->frame.bci;
    int64_t bci = k->frame.bci;
    Bytecode op = *instruction;
    switch (op) {
    case BC_ACONST_NULL: push_type(k, TYPE_NULL); break;
    case BC_LDC: check_load_constant(k, instruction[1], false); break;
    case BC_LDC_W:
    case BC_LDC2_W: check_load_constant(k, read_u2(instruction + 1), op == BC_LDC2_W); break;
    case BC_ILOAD ... BC_ALOAD:
    case BC_ISTORE ... BC_ASTORE:
    case BC_IINC:
    case BC_RET: check_local_access(k, op, instruction[1]); break;
    case BC_WIDE: check_local_access(k, instruction[1], read_u2(instruction + 2)); break;
    case BC_ILOAD_0 ... BC_ALOAD_3:
        check_local_access(k, BC_ILOAD + (op - BC_ILOAD_0) / SHORT_FORMS, (op - BC_ILOAD_0) % SHORT_FORMS);
        break;
    case BC_ISTORE_0 ... BC_ASTORE_3:
        check_local_access(k, BC_ISTORE + (op - BC_ISTORE_0) / SHORT_FORMS, (op - BC_ISTORE_0) % SHORT_FORMS);
        break;
    case BC_IALOAD ... BC_SALOAD:
    case BC_IASTORE ... BC_SASTORE: check_array_access(k, op); break;
    case BC_POP:
    case BC_POP2: k->frame.stack_count = (uint32_t)(take_groups(k, op == BC_POP ? 1 : 2, 0) - k->frame.stack); break;
    case BC_DUP ... BC_DUP_X2: check_duplicate(k, 1, op - BC_DUP); break;
    case BC_DUP2 ... BC_DUP2_X2: check_duplicate(k, 2, op - BC_DUP2); break;
    case BC_SWAP: check_swap(k); break;
    case BC_IFEQ ... BC_GOTO:
    case BC_IFNULL:
    case BC_IFNONNULL:
        apply_stack_effect(k, op);
        check_jump(k, bci + (int16_t)read_u2(instruction + 1));
        return op != BC_GOTO;
    case BC_GOTO_W: check_jump(k, bci + (int32_t)read_u4(instruction + 1)); return false;
    case BC_JSR:
    case BC_JSR_W: reject(k, "Bad instruction: %02x", op);
    case BC_TABLESWITCH:
    case BC_LOOKUPSWITCH: check_switch(k); return false;
    case BC_IRETURN ... BC_RETURN: check_return(k, op); return false;
    case BC_GETSTATIC ... BC_PUTFIELD: check_field_instruction(k, instruction); break;
    case BC_INVOKEVIRTUAL ... BC_INVOKEDYNAMIC: check_invoke_instruction(k, instruction); break;
    case BC_NEW: check_new(k, read_u2(instruction + 1)); break;
    case BC_NEWARRAY:
    case BC_ANEWARRAY:
    case BC_MULTIANEWARRAY: check_new_array(k, instruction); break;
    case BC_ARRAYLENGTH: check_array_length(k); break;
    case BC_ATHROW: pop_type(k, LOW(known.Throwable->name)); return false;
    case BC_CHECKCAST:
    case BC_INSTANCEOF: check_type_test(k, instruction); break;
    default: apply_stack_effect(k, op); break;
    }
    return true;
}
