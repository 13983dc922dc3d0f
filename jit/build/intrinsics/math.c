/* Arithmetic and bit operations. */
#include "jit/build/intrinsics/intrinsic.h"

static bool unary(Site *site)
{
    return gives(site, EMIT_NODE(site->b, (&(Node){.op = site->detail, .type = site->type}), site->args[0]));
}

static bool binary(Site *site)
{
    return gives(site, emit_binary(site->b, site->detail, site->args[0], site->args[1]));
}

static bool choose(Site *site)
{
    Node *test = emit_compare(site->b, site->args[0], site->detail, site->args[1]);
    return gives(site, EMIT_NODE(site->b, NODE(SELECT, site->type, ), test, site->args[0], site->args[1]));
}

#define BITS_INTRINSICS(class_name)                                            \
    {class_name, "numberOfLeadingZeros", NULL, unary, IR_LEADING_ZEROS},       \
        {class_name, "numberOfTrailingZeros", NULL, unary, IR_TRAILING_ZEROS}, \
        {class_name, "bitCount", NULL, unary, IR_BIT_COUNT},                   \
    {                                                                          \
        class_name, "reverseBytes", NULL, unary, IR_REVERSE_BYTES              \
    }

const Intrinsic math_intrinsics[] = {
    {"java/lang/Float", "floatToRawIntBits", NULL, unary, IR_BITCAST},
    {"java/lang/Float", "intBitsToFloat", NULL, unary, IR_BITCAST},
    {"java/lang/Double", "doubleToRawLongBits", NULL, unary, IR_BITCAST},
    {"java/lang/Double", "longBitsToDouble", NULL, unary, IR_BITCAST},
    BITS_INTRINSICS("java/lang/Integer"),
    BITS_INTRINSICS("java/lang/Long"),
    {"java/lang/Math", "sqrt", NULL, unary, IR_SQRT},
    {"java/lang/StrictMath", "sqrt", NULL, unary, IR_SQRT},
    {"java/lang/Math", "abs", "(D)D", unary, IR_ABS},
    {"java/lang/Math", "abs", "(F)F", unary, IR_ABS},
    {"java/lang/Math", "min", "(II)I", choose, CONDITION_LT},
    {"java/lang/Math", "min", "(JJ)J", choose, CONDITION_LT},
    {"java/lang/Math", "max", "(II)I", choose, CONDITION_GT},
    {"java/lang/Math", "max", "(JJ)J", choose, CONDITION_GT},
    {"java/lang/Math", "multiplyHigh", NULL, binary, IR_MUL_HIGH},
    {"java/lang/Math", "unsignedMultiplyHigh", NULL, binary, IR_UMUL_HIGH},
    {0},
};
