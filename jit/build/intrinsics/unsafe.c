/* The accessors of jdk.internal.misc.Unsafe, whose names are a verb, a type and an ordering. */
#include <string.h>

#include "jit/build/intrinsics/intrinsic.h"

static bool take_prefix(const char **text, const char *prefix)
{
    if (strncmp(*text, prefix, strlen(prefix)) != 0)
        return false;
    *text += strlen(prefix);
    return true;
}

static Kind take_kind(const char **text)
{
    static const char *const names[KIND_COUNT] = {
        [KIND_BOOLEAN] = "Boolean", [KIND_BYTE] = "Byte",     [KIND_CHAR] = "Char",
        [KIND_SHORT] = "Short",     [KIND_INT] = "Int",       [KIND_FLOAT] = "Float",
        [KIND_LONG] = "Long",       [KIND_DOUBLE] = "Double", [KIND_REF] = "Reference"};
    for (Kind kind = KIND_BOOLEAN; kind <= KIND_REF; kind++)
        if (take_prefix(text, names[kind]))
            return kind;
    return KIND_NONE;
}

static bool find_order(const char *suffix, MemoryOrder *order)
{
    static const struct {
        const char *suffix;
        MemoryOrder order;
    } orders[] = {
        {"", ORDER_PLAIN},          {"Unaligned", ORDER_PLAIN}, {"Plain", ORDER_PLAIN},        {"Opaque", ORDER_OPAQUE},
        {"Acquire", ORDER_ACQUIRE}, {"Release", ORDER_RELEASE}, {"Volatile", ORDER_SEQUENTIAL}};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        *order = orders[i].order;
        if (strcmp(suffix, orders[i].suffix) == 0)
            return true;
    }
    return false;
}

static bool build_fence(Builder *b, const Method *method)
{
    MemoryOrder order = method->name == SYM("fullFence")    ? ORDER_SEQUENTIAL
                        : method->name == SYM("loadFence")  ? ORDER_ACQUIRE
                        : method->name == SYM("storeFence") ? ORDER_RELEASE
                                                            : ORDER_PLAIN;
    if (order == ORDER_PLAIN && method->name != SYM("storeStoreFence"))
        return false;
    emit(b, NODE(FENCE, TYPE_VOID, .order = order), 0, NULL);
    return true;
}

static bool access_memory(Site *site)
{
    Builder *b = site->b;
    const Method *method = site->method;
    Node **args = site->args, **result = &site->result;
    /* Longer verbs come first, as "get" begins two of them. */
    static const struct {
        const char *verb;
        IrOp op;
        bool gives_success;
    } verbs[] = {{"getAndAdd", IR_FETCH_ADD, false},
                 {"getAndSet", IR_EXCHANGE, false},
                 {"compareAndExchange", IR_COMPARE_EXCHANGE, false},
                 {"compareAndSet", IR_COMPARE_EXCHANGE, true},
                 {"weakCompareAndSet", IR_COMPARE_EXCHANGE, true},
                 {"get", IR_LOAD_RAW, false},
                 {"put", IR_STORE_RAW, false}};
    const char *name = method->name->text;
    size_t v = 0;
    while (v < COUNT_OF(verbs) && !take_prefix(&name, verbs[v].verb))
        v++;
    if (v == COUNT_OF(verbs))
        return build_fence(b, method);

    Node prototype = {.op = verbs[v].op, .kind = take_kind(&name)};
    uint32_t input_count = (uint32_t)op_info[prototype.op].input_count;
    bool is_atomic = prototype.op != IR_LOAD_RAW && prototype.op != IR_STORE_RAW;
    MemoryOrder order;
    if (prototype.kind == KIND_NONE || !find_order(name, &order) || method->arg_count != input_count + 1 ||
        method->arg_kinds[1] != KIND_REF ||
        (is_atomic && prototype.kind != KIND_INT && prototype.kind != KIND_LONG && prototype.kind != KIND_REF))
        return false;
    prototype.order = is_atomic ? ORDER_PLAIN : order;
    prototype.type = prototype.op == IR_STORE_RAW ? TYPE_VOID : ir_type_of(prototype.kind);
    *result = emit(b, &prototype, input_count, args + 1);
    if (verbs[v].gives_success)
        *result = emit_compare(b, *result, CONDITION_EQ, args[3]);
    else if (prototype.op == IR_LOAD_RAW && prototype.kind == KIND_BOOLEAN)
        *result = emit_compare(b, *result, CONDITION_NE, int_constant(b, 0));
    return true;
}

const Intrinsic unsafe_intrinsics[] = {
    {"jdk/internal/misc/Unsafe", NULL, NULL, access_memory, 0},
    {0},
};
