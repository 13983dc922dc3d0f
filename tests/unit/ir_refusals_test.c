/* Text that would give a graph which cannot be walked, or not the graph that was meant. */
#include "tests/unit/ir_world.h"

TestSuite(ir_refusals, .init = world_init, .timeout = 60);

Test(ir_refusals, names_the_cause)
{
    static const char *const cases[][2] = {
        {"\n\nb0:\n return 2147483648", "line 4: too large for an i32, and without an L: `2147483648`"},
        {"b0:\n return 9223372036854775808L", "line 2: too large a number: `9223372036854775808`"},
        {"b0:\n return nan:1F", "line 2: not the bits of a NaN: `nan:1`"},
        {"b0: frequency=often\n return", "line 1: not a frequency: `often`"},
        {"b0:\n %x = parameter.i32 range=2..1", "line 2: an empty range from `2`"},
        {"b0:\n %x = load_field.i32 @a class=A", "line 2: not for this operation: `class=A`"},
        {"b0:\n %x = constant.ref number=8", "line 2: unknown operation `constant`"},
        {"b0:\n fence -> b1\nb1:", "line 2: only a terminator has successors, not `fence`"},
        {"b0:\n return\nb1:\n goto -> b2\nb2:\n %x = phi.i32",
         "line 6: one input for each predecessor is needed by `phi`"},
        {"b0:\n %s = state state=%s", "line 2: a cycle of callers, or nesting 1000 deep, in `state`"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SCOPED_ARENA(arena);
        const char *error;
        cr_assert_null(graph_parse(&arena, cases[i][0], world_resolve, NULL, &error), "%s", cases[i][0]);
        cr_expect_str_eq(error, cases[i][1]);
    }
}

Test(ir_refusals, deep_nesting)
{
    SCOPED_ARENA(arena);
    enum { DEPTH = 100000 };
    char *text = arena_alloc(&arena, (size_t)DEPTH * 64), *end = stpcpy(text, "b0:\n");
    for (int i = 0; i < DEPTH; i++)
        end += sprintf(end, "%%%d = virtual_object.ref %%%d class=A\n", i, (i + 1) % DEPTH);
    const char *error;
    cr_assert_null(graph_parse(&arena, text, world_resolve, NULL, &error));
    cr_expect_str_eq(error, "line 2: a cycle of callers, or nesting 1000 deep, in `virtual_object`");
}
