/* libgccjit converts nothing by itself, and casts neither to nor from a pointer. These helpers do. */
#include <string.h>

#include "jit/backend/worker/emitter.h"

/* GCC takes a hole for the address of a variable, and assumes that accesses stay inside it. The array is in a struct
 * because the x86-64 ABI would align it otherwise. */
static Type *new_hole_type(const Emitter *e)
{
    enum { HOLE_BYTES = 1 << 24 };
    Type *bytes = gcc_jit_context_new_array_type(e->context, NULL, e->kind_types[KIND_BYTE], HOLE_BYTES);
    gcc_jit_field *field = gcc_jit_context_new_field(e->context, NULL, bytes, "bytes");
    return gcc_jit_struct_as_type(gcc_jit_context_new_struct_type(e->context, NULL, "Hole", 1, &field));
}

void types_init(Emitter *e)
{
#define TYPE(name) gcc_jit_context_get_type(e->context, GCC_JIT_TYPE_##name)
    e->kind_types[KIND_BOOLEAN] = TYPE(UNSIGNED_CHAR);
    e->kind_types[KIND_BYTE] = TYPE(SIGNED_CHAR);
    e->kind_types[KIND_CHAR] = TYPE(UNSIGNED_SHORT);
    e->kind_types[KIND_SHORT] = TYPE(SHORT);
    e->kind_types[KIND_INT] = e->i32 = TYPE(INT);
    e->kind_types[KIND_LONG] = e->i64 = TYPE(LONG);
    e->kind_types[KIND_FLOAT] = e->f32 = TYPE(FLOAT);
    e->kind_types[KIND_DOUBLE] = e->f64 = TYPE(DOUBLE);
    e->kind_types[KIND_REF] = e->pointer = gcc_jit_type_get_pointer(TYPE(SIGNED_CHAR));
    e->kind_types[KIND_VOID] = TYPE(VOID);
    e->u32 = TYPE(UNSIGNED_INT);
    e->u64 = TYPE(UNSIGNED_LONG);
    e->hole_type = new_hole_type(e);
}

Type *type_for(const Emitter *e, LirType type)
{
    static const Kind kinds[] = {[LIR_VOID] = KIND_VOID, [LIR_I32] = KIND_INT,    [LIR_I64] = KIND_LONG,
                                 [LIR_F32] = KIND_FLOAT, [LIR_F64] = KIND_DOUBLE, [LIR_PTR] = KIND_REF};
    return e->kind_types[kinds[type]];
}

Type *unsigned_type_for(const Emitter *e, LirType type)
{
    return is_wide(type) ? e->u64 : e->u32;
}

RValue *constant(const Emitter *e, Type *type, int64_t value)
{
    return gcc_jit_context_new_rvalue_from_long(e->context, type, value);
}

static RValue *bitcast(const Emitter *e, RValue *value, Type *type)
{
    return gcc_jit_context_new_bitcast(e->context, e->location, value, type);
}

RValue *cast(const Emitter *e, RValue *value, Type *type)
{
    Type *from = gcc_jit_rvalue_get_type(value);
    if (from == type)
        return value;
    bool from_pointer = gcc_jit_type_is_pointer(from), to_pointer = gcc_jit_type_is_pointer(type);
    if (from_pointer && !to_pointer)
        return cast(e, bitcast(e, value, type == e->i64 ? e->i64 : e->u64), type);
    if (to_pointer && !from_pointer)
        return bitcast(e, from == e->i64 ? value : cast(e, value, e->u64), type);
    return gcc_jit_context_new_cast(e->context, e->location, value, type);
}

RValue *bits_of(const Emitter *e, RValue *value)
{
    Type *type = gcc_jit_rvalue_get_type(value);
    if (type == e->f32 || type == e->f64)
        return bitcast(e, value, type == e->f32 ? e->u32 : e->u64);
    return type == e->i32                         ? cast(e, value, e->u32)
           : type == e->i64 || type == e->pointer ? cast(e, value, e->u64)
                                                  : value;
}

RValue *from_bits(const Emitter *e, RValue *value, Type *type)
{
    Type *from = gcc_jit_rvalue_get_type(value);
    if (from == type)
        return value;
    bool is_widened = from == e->i32 && (type == e->i64 || type == e->u64 || type == e->pointer || type == e->f64);
    if (from == e->f32 || from == e->f64 || is_widened)
        value = bits_of(e, value);
    if (type == e->f32 || type == e->f64)
        return bitcast(e, cast(e, value, type == e->f32 ? e->u32 : e->u64), type);
    return cast(e, value, type);
}

RValue *binary(const Emitter *e, enum gcc_jit_binary_op op, RValue *a, RValue *b)
{
    Type *type = gcc_jit_rvalue_get_type(a);
    return gcc_jit_context_new_binary_op(e->context, e->location, op, type, a, cast(e, b, type));
}

RValue *comparison(const Emitter *e, enum gcc_jit_comparison op, RValue *a, RValue *b)
{
    return gcc_jit_context_new_comparison(e->context, e->location, op, a, b);
}

/* libgccjit searches some thousands of names for each request. */
static gcc_jit_function *find_builtin(Emitter *e, const char *name)
{
    VEC_EACH(builtin, e->builtins)
        if (strcmp(builtin->name, name) == 0)
            return builtin->function;
    VEC_PUSH(&e->arena, e->builtins, (Builtin){name, gcc_jit_context_get_builtin_function(e->context, name)});
    return VEC_LAST(e->builtins).function;
}

RValue *call_builtin(Emitter *e, const char *name, RValue **arguments)
{
    gcc_jit_function *function = find_builtin(e, name);
    int count = (int)gcc_jit_function_get_param_count(function);
    for (int i = 0; i < count; i++) {
        RValue *parameter = gcc_jit_param_as_rvalue(gcc_jit_function_get_param(function, i));
        arguments[i] = cast(e, arguments[i], gcc_jit_rvalue_get_type(parameter));
    }
    return gcc_jit_context_new_call(e->context, e->location, function, count, arguments);
}
