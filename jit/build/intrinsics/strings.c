/* The loops inside String and StringBuilder. */
#include "jit/build/intrinsics/intrinsic.h"

/* The library has checked the bounds already. */
static bool access_utf16(Site *site)
{
    Builder *b = site->b;
    Node *index = EMIT_NODE(b, NODE(CONVERT, TYPE_I64, ), site->args[1]);
    Node *offset = emit_binary(b, IR_ADD, emit_binary(b, IR_SHL, index, int_constant(b, 1)),
                               graph_constant(b->graph, TYPE_I64, array_data_offset(1)));
    if (site->type == TYPE_VOID)
        return gives(site,
                     EMIT_NODE(b, NODE(STORE_RAW, TYPE_VOID, .kind = KIND_CHAR), site->args[0], offset, site->args[2]));
    return gives(site, EMIT_NODE(b, NODE(LOAD_RAW, TYPE_I32, .kind = KIND_CHAR), site->args[0], offset));
}

const Intrinsic string_intrinsics[] = {
    {"java/lang/StringUTF16", "getChar", NULL, access_utf16, 0},
    {"java/lang/StringUTF16", "putChar", NULL, access_utf16, 0},
    {0},
};
