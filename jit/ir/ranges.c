/* The ranges of integer values. */
#include "jit/ir/simplifier.h"

#include <sys/param.h>

typedef __int128 Wide;

Range range_of_type(IrType type)
{
    return type == TYPE_I32 ? (Range){INT32_MIN, INT32_MAX} : (Range){INT64_MIN, INT64_MAX};
}

Range range_of_kind(Kind kind)
{
    switch (kind) {
    case KIND_BOOLEAN: return (Range){0, 1};
    case KIND_BYTE: return (Range){INT8_MIN, INT8_MAX};
    case KIND_CHAR: return (Range){0, UINT16_MAX};
    case KIND_SHORT: return (Range){INT16_MIN, INT16_MAX};
    default: return range_of_type(ir_type_of(kind));
    }
}

Range range_intersection(Range a, Range b)
{
    Range both = {MAX(a.min, b.min), MIN(a.max, b.max)};
    return both.min <= both.max ? both : a;
}

static Range range_hull(Range a, Range b)
{
    return (Range){MIN(a.min, b.min), MAX(a.max, b.max)};
}

Range range_of_definition(const Node *node)
{
    switch (node->op) {
    case IR_CONSTANT: return (Range){node->number, node->number};
    case IR_COMPARE:
    case IR_IS_SUBTYPE: return (Range){0, 1};
    case IR_ORDERING: return (Range){-1, 1};
    case IR_LENGTH: return (Range){0, INT32_MAX};
    case IR_LEADING_ZEROS:
    case IR_TRAILING_ZEROS:
    case IR_BIT_COUNT: return (Range){0, node->inputs[0]->type == TYPE_I32 ? 32 : 64};
    case IR_LOAD_FIELD: return range_of_kind(node->field->kind);
    case IR_NARROW:
    case IR_LOAD_ELEMENT: return range_of_kind(node->kind);
    case IR_LOAD_RAW: return node->kind == KIND_BOOLEAN ? range_of_type(node->type) : range_of_kind(node->kind);
    default: return node->range ? *node->range : range_of_type(node->type);
    }
}

static Range unless_it_wraps(IrType type, Wide min, Wide max)
{
    Range all = range_of_type(type);
    return min >= all.min && max <= all.max ? (Range){(int64_t)min, (int64_t)max} : all;
}

static Range range_of_product(IrType type, Range a, Range b)
{
    Wide p = (Wide)a.min * b.min, q = (Wide)a.min * b.max, r = (Wide)a.max * b.min, t = (Wide)a.max * b.max;
    return unless_it_wraps(type, MIN(MIN(p, q), MIN(r, t)), MAX(MAX(p, q), MAX(r, t)));
}

static Range range_of_shift(const Node *node, Range a, Range count)
{
    int width = node->type == TYPE_I32 ? 32 : 64;
    if (count.min != count.max)
        return node->op == IR_SHR || (node->op == IR_USHR && a.min >= 0) ? range_hull(a, (Range){0, 0})
                                                                         : range_of_type(node->type);
    int bits = (int)(count.min & (width - 1));
    if (node->op == IR_SHL)
        return unless_it_wraps(node->type, a.min * ((Wide)1 << bits), a.max * ((Wide)1 << bits));
    if (node->op == IR_SHR || a.min >= 0)
        return (Range){a.min >> bits, a.max >> bits};
    return unless_it_wraps(node->type, 0, (((Wide)1 << width) - 1) >> bits);
}

static Range range_of_binary(const Node *node, Range a, Range b)
{
    Range all = range_of_type(node->type);
    switch (node->op) {
    case IR_ADD: return unless_it_wraps(node->type, (Wide)a.min + b.min, (Wide)a.max + b.max);
    case IR_SUB: return unless_it_wraps(node->type, (Wide)a.min - b.max, (Wide)a.max - b.min);
    case IR_MUL: return range_of_product(node->type, a, b);
    case IR_DIV:
        return b.min > 0 ? (Range){a.min / (a.min < 0 ? b.min : b.max), a.max / (a.max < 0 ? b.max : b.min)} : all;
    case IR_REM: {
        int64_t most = b.min >= 0 && b.max > 0 ? b.max - 1 : all.max;
        return (Range){MAX(MIN(a.min, 0), -most), MIN(MAX(a.max, 0), most)};
    }
    case IR_AND:
        return a.min < 0 && b.min < 0 ? all : (Range){0, MIN(a.min < 0 ? all.max : a.max, b.min < 0 ? all.max : b.max)};
    case IR_OR:
    case IR_XOR:
        return a.min < 0 || b.min < 0 ? all : (Range){0, (int64_t)(UINT64_MAX >> __builtin_clzll(a.max | b.max | 1))};
    case IR_SHL:
    case IR_SHR:
    case IR_USHR: return range_of_shift(node, a, b);
    default: return range_of_definition(node);
    }
}

Range range_of_result(Simplifier *s, Node *node)
{
    if (!ir_type_is_integer(node->inputs[0]->type))
        return range_of_definition(node);
    Range last = simplify_range(s, node->block, node->inputs[node->input_count - 1]);
    switch (node->op) {
    case IR_CONVERT: return unless_it_wraps(node->type, last.min, last.max);
    case IR_NEG: return unless_it_wraps(node->type, -(Wide)last.max, -(Wide)last.min);
    case IR_SELECT: return range_hull(simplify_range(s, node->block, node->inputs[1]), last);
    default: return range_of_binary(node, simplify_range(s, node->block, node->inputs[0]), last);
    }
}

/* An input that is the phi plus a constant, and cannot wrap, moves one end of the range only. That shows the usual loop
 * counter not to be negative. */
Range range_of_phi(Simplifier *s, Node *phi)
{
    Block **predecessors = phi->block->predecessors.items;
    Range all = range_of_type(phi->type), hull = {all.max, all.min}, result = hull;
    for (uint32_t i = 0; i < phi->input_count; i++)
        if (node_resolved(phi->inputs[i]) != phi)
            hull = range_hull(hull, simplify_range(s, predecessors[i], phi->inputs[i]));
    for (uint32_t i = 0; i < phi->input_count; i++) {
        Node *input = node_resolved(phi->inputs[i]);
        if (input == phi)
            continue;
        Range range = simplify_range(s, predecessors[i], input);
        if (input->op == IR_ADD && node_resolved(input->inputs[0]) == phi && input->inputs[1]->op == IR_CONSTANT) {
            Range before = range_intersection(simplify_range(s, predecessors[i], phi), hull);
            int64_t step = input->inputs[1]->number;
            if (step > 0 && before.max <= all.max - step)
                range.min = all.max;
            if (step < 0 && before.min >= all.min - step)
                range.max = all.min;
        }
        result = range_hull(result, range);
    }
    return result;
}
