/* Arithmetic on constants, and identities that hold for every Java value. */
#include "jit/ir/simplifier.h"

#include <math.h>

#include "vm/base/java_math.h"
#include "vm/interp/routine.h"

double float_constant_value(const Node *constant)
{
    Value value = {.j = constant->number};
    return constant->type == TYPE_F32 ? value.f : value.d;
}

/* Rounding twice, to double and then to float, is exact for the basic operations on floats. */
static Node *float_constant(Graph *graph, IrType type, double number)
{
    return graph_constant(graph, type, type == TYPE_F32 ? (Value){.f = (float)number}.i : (Value){.d = number}.j);
}

static Node *evaluate_float(Graph *graph, const Node *node, double a, double b)
{
    switch (node->op) {
    case IR_ADD: return float_constant(graph, node->type, a + b);
    case IR_SUB: return float_constant(graph, node->type, a - b);
    case IR_MUL: return float_constant(graph, node->type, a * b);
    case IR_DIV: return float_constant(graph, node->type, a / b);
    case IR_REM: return float_constant(graph, node->type, double_rem(a, b));
    case IR_NEG: return float_constant(graph, node->type, -a);
    case IR_ABS: return float_constant(graph, node->type, fabs(a));
    case IR_SQRT: return float_constant(graph, node->type, sqrt(a));
    case IR_ROUND:
        return float_constant(graph, node->type,
                              (node->number == ROUND_DOWN ? floor
                               : node->number == ROUND_UP ? ceil
                                                          : rint)(a));
    case IR_CONVERT:
        if (ir_type_is_float(node->type))
            return float_constant(graph, node->type, a);
        return graph_constant(graph, node->type, node->type == TYPE_I32 ? int_from_double(a) : long_from_double(a));
    default: return NULL;
    }
}

static int64_t narrowed(Kind kind, int64_t a)
{
    switch (kind) {
    case KIND_BOOLEAN: return a & 1;
    case KIND_BYTE: return (int8_t)a;
    case KIND_CHAR: return (uint16_t)a;
    case KIND_SHORT: return (int16_t)a;
    default: return a;
    }
}

static Node *evaluate_integer(Graph *graph, const Node *node, int64_t a, int64_t b)
{
    bool is_int = node->inputs[0]->type == TYPE_I32;
    int width = is_int ? 32 : 64;
    uint64_t bits = is_int ? (uint32_t)a : (uint64_t)a;
    int64_t result;
    if ((node->op == IR_DIV || node->op == IR_REM) && b == 0)
        return NULL; /* behind a guard that fails */
#define JAVA(operation) (is_int ? int_##operation((int32_t)a, (int32_t)b) : long_##operation(a, b))
    switch (node->op) {
    case IR_ADD: result = JAVA(add); break;
    case IR_SUB: result = JAVA(sub); break;
    case IR_MUL: result = JAVA(mul); break;
    case IR_DIV: result = JAVA(div); break;
    case IR_REM: result = JAVA(rem); break;
    case IR_AND: result = JAVA(and); break;
    case IR_OR: result = JAVA(or); break;
    case IR_XOR: result = JAVA(xor); break;
    case IR_SHL: result = JAVA(shl); break;
    case IR_SHR: result = JAVA(shr); break;
    case IR_USHR: result = JAVA(ushr); break;
    case IR_NEG: result = long_sub(0, a); break;
    case IR_MUL_HIGH: result = (int64_t)((__int128)a * b >> width); break;
    case IR_UMUL_HIGH:
        result = (int64_t)((unsigned __int128)bits * (is_int ? (uint32_t)b : (uint64_t)b) >> width);
        break;
    case IR_LEADING_ZEROS: result = bits ? __builtin_clzll(bits) - (64 - width) : width; break;
    case IR_TRAILING_ZEROS: result = bits ? __builtin_ctzll(bits) : width; break;
    case IR_BIT_COUNT: result = __builtin_popcountll(bits); break;
    case IR_REVERSE_BYTES: result = (int64_t)(__builtin_bswap64(bits) >> (64 - width)); break;
    case IR_NARROW: result = narrowed(node->kind, a); break;
    case IR_CONVERT:
        if (ir_type_is_float(node->type))
            return float_constant(graph, node->type, node->type == TYPE_F32 ? (float)a : (double)a);
        result = a;
        break;
    default: return NULL;
    }
    return graph_constant(graph, node->type, result);
}

static Node *evaluate(Graph *graph, const Node *node, const Node *a, const Node *b)
{
    if (node->op == IR_BITCAST)
        return graph_constant(graph, node->type, a->number);
    if (ir_type_is_float(a->type))
        return evaluate_float(graph, node, float_constant_value(a), float_constant_value(b));
    return evaluate_integer(graph, node, a->number, b->number);
}

/* x + 0.0 and x * 0.0 are not among these, because of -0.0, infinities and NaN. */
static Node *fold_float_with_constant(const Node *node, Node *a, double b)
{
    switch (node->op) {
    case IR_ADD: return b == 0 && signbit(b) ? a : NULL;
    case IR_SUB: return b == 0 && !signbit(b) ? a : NULL;
    case IR_MUL:
    case IR_DIV: return b == 1 ? a : NULL;
    default: return NULL;
    }
}

static Node *emit_with(Simplifier *s, Node *node, IrOp op, Node *a, int64_t number)
{
    bool is_shift = op == IR_SHL || op == IR_SHR || op == IR_USHR;
    return simplify_emit(s, node, op, node->type, a,
                         graph_constant(s->graph, is_shift ? TYPE_I32 : node->type, number));
}

static Node *fold_division(Simplifier *s, Node *node, Node *a, int64_t b)
{
    if (b == 1 || b == -1)
        return emit_with(s, node, IR_MUL, a, node->op == IR_DIV ? b : 0);
    if (b <= 0 || b & (b - 1) || simplify_range(s, node->block, a).min < 0)
        return NULL;
    return node->op == IR_DIV ? emit_with(s, node, IR_SHR, a, __builtin_ctzll(b))
                              : emit_with(s, node, IR_AND, a, b - 1);
}

static Node *fold_integer_with_constant(Simplifier *s, Node *node, Node *a, Node *constant)
{
    int64_t b = constant->number;
    bool is_associative = node_has(node, OP_COMMUTES) && node->op != IR_MUL_HIGH && node->op != IR_UMUL_HIGH;
    if (is_associative && a->op == node->op && a->inputs[1]->op == IR_CONSTANT)
        return simplify_emit(s, node, node->op, node->type, a->inputs[0],
                             evaluate(s->graph, node, a->inputs[1], constant));
    switch (node->op) {
    case IR_ADD: return b == 0 ? a : NULL;
    case IR_SUB: return emit_with(s, node, IR_ADD, a, long_sub(0, b));
    case IR_MUL:
        return b == 0 ? constant : b == 1 ? a : b == -1 ? simplify_emit(s, node, IR_NEG, node->type, a, NULL) : NULL;
    case IR_DIV:
    case IR_REM: return fold_division(s, node, a, b);
    case IR_AND: {
        bool is_low_mask = !(b & long_add(b, 1));
        return b == -1 || (is_low_mask && range_contains((Range){0, b}, simplify_range(s, node->block, a))) ? a : NULL;
    }
    case IR_OR: return b == 0 ? a : b == -1 ? constant : NULL;
    case IR_XOR:
        if (b == 1 && a->op == IR_COMPARE)
            return simplify_emit_compare(s, node, a, CONDITION_NE, constant);
        return b == 0 ? a : NULL;
    case IR_SHL:
    case IR_SHR:
    case IR_USHR:
        b &= node->type == TYPE_I32 ? 31 : 63;
        node->inputs[1] = graph_constant(s->graph, TYPE_I32, b);
        return b == 0 ? a : NULL;
    default: return NULL;
    }
}

static Node *fold_integer(Simplifier *s, Node *node, Node *a, Node *b)
{
    if (b->op == IR_CONSTANT)
        return fold_integer_with_constant(s, node, a, b);
    switch (node->op) {
    case IR_AND:
    case IR_OR: return a == b ? a : NULL;
    case IR_XOR: return a == b ? graph_constant(s->graph, node->type, 0) : NULL;
    case IR_ADD:
        if (a->op == IR_SUB && a->inputs[1] == b)
            return a->inputs[0];
        return b->op == IR_SUB && b->inputs[1] == a ? b->inputs[0] : NULL;
    case IR_SUB:
        if (a->op == IR_ADD && (a->inputs[0] == b || a->inputs[1] == b))
            return a->inputs[a->inputs[0] == b];
        return a == b ? graph_constant(s->graph, node->type, 0) : NULL;
    default: return NULL;
    }
}

static Node *fold_unary(Simplifier *s, Node *node, Node *a)
{
    switch (node->op) {
    case IR_NEG:
    case IR_REVERSE_BYTES:
    case IR_BITCAST: return a->op == node->op ? a->inputs[0] : NULL;
    case IR_ABS: return a->op == IR_ABS ? a : NULL;
    case IR_NARROW: return range_contains(range_of_kind(node->kind), simplify_range(s, node->block, a)) ? a : NULL;
    case IR_CONVERT: {
        bool was_exact = a->op == IR_CONVERT && a->inputs[0]->type == node->type &&
                         (node->type == TYPE_I32 ? a->type != TYPE_F32 : node->type == TYPE_F32 && a->type == TYPE_F64);
        return was_exact ? a->inputs[0] : NULL;
    }
    default: return NULL;
    }
}

static Node *fold_computation(Graph *graph, const Node *node)
{
    Value in[6] = {0};
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (node->inputs[i]->op != IR_CONSTANT)
            return NULL;
        in[i].j = node->inputs[i]->number;
    }
    Value result = {0};
    if (node->op == IR_COMPUTE)
        result.bits =
            routine_functions[node->number](in[0].bits, in[1].bits, in[2].bits, in[3].bits, in[4].bits, in[5].bits);
    else if (node->type == TYPE_F32)
        result.f = fmaf(in[0].f, in[1].f, in[2].f);
    else
        result.d = fma(in[0].d, in[1].d, in[2].d);
    return graph_constant(graph, node->type, result.j);
}

Node *fold_arithmetic(Simplifier *s, Node *node)
{
    if (node->op == IR_COMPUTE || node->op == IR_FMA)
        return fold_computation(s->graph, node);
    Node *a = node->inputs[0], *b = node->inputs[node->input_count - 1];
    if (a->op == IR_CONSTANT && b->op == IR_CONSTANT)
        return evaluate(s->graph, node, a, b);
    if (node->input_count == 1)
        return fold_unary(s, node, a);
    if (node_has(node, OP_COMMUTES) && b->op != IR_CONSTANT && (a->op == IR_CONSTANT || a->id > b->id)) {
        node->inputs[0] = b;
        node->inputs[1] = a;
        return fold_arithmetic(s, node);
    }
    if (ir_type_is_integer(node->type))
        return fold_integer(s, node, a, b);
    return b->op == IR_CONSTANT ? fold_float_with_constant(node, a, float_constant_value(b)) : NULL;
}

Node *value_as_stored(Graph *graph, Node *position, Node *value, Kind kind)
{
    if (kind_widened(kind) == kind || range_contains(range_of_kind(kind), range_of_definition(value)))
        return value;
    if (value->op == IR_CONSTANT)
        return graph_constant(graph, TYPE_I32, narrowed(kind, value->number));
    Node *node;
    if (kind == KIND_BOOLEAN) {
        node = node_new(graph, IR_AND, TYPE_I32, 2, (Node *[]){value, graph_constant(graph, TYPE_I32, 1)});
    } else {
        node = node_new(graph, IR_NARROW, TYPE_I32, 1, &value);
        node->kind = kind;
    }
    if (position)
        node_insert_before(position, node);
    return node;
}
