/* The printer, the parser and the verifier. */
#include "tests/unit/ir_world.h"

TestSuite(ir_text, .init = world_init, .timeout = 60);

Test(ir_text, prints_what_it_parsed)
{
    static const char template[] =
        "b0:\n"
        "  %0 = parameter.ref number=1 type=A exact non_null\n"
        "  %1 = load_field.i32 %0 field=A.i order=acquire\n"
        "  goto -> b1\n"
        "b1: frequency=12.5 <- b2 b0\n"
        "  %2 = phi.i32 %4 -3 range=-3..9\n"
        "  %3 = compare.i32 %2 %1 condition=not_below\n"
        "  %s1 = state 5L -0F 0.10000000000000001D nan:7fc00001F nan:fff8000000000000D -infD method=A.m()V flag\n"
        "  %s3 = virtual_field %s2 kind=object number=56\n"
        "  %s2 = virtual_object.ref %s3 class=B number=2\n"
        "  %s0 = state _ null class:[I %s2 @ADDRESS:java/lang/Class method=A.m()V number=7 state=%s1\n"
        "  guard %3 method=A.m()V number=7 reason=range_check flag state=%s0\n"
        "  switch %2 4 -> b2 b3\n"
        "b2:\n"
        "  %4 = narrow.i32 %2 kind=char\n"
        "  goto -> b1\n"
        "b3:\n"
        "  return\n";
    SCOPED_ARENA(arena);
    const char *hole = strstr(template, "ADDRESS");
    const char *text = arena_printf(&arena, "%.*s%#lx%s", (int)(hole - template), template, HEAP_BASE + 0x100,
                                    hole + strlen("ADDRESS"));
    cr_assert_str_eq(graph_text(world_parse(&arena, text, "input")), text);
}

Test(ir_text, parser_names_the_line_and_the_word)
{
    static const char *const cases[][2] = {
        {"return", "line 1: expected a label before `return`"},
        {"b0:\n jump", "line 2: unknown operation `jump`"},
        {"b0:\n\n return %x", "line 3: undefined name `%x`"},
        {"b0:\n goto -> b1", "line 2: undefined name `b1`"},
        {"b0:\nb0:", "line 2: second definition of `b0`"},
        {"b0:\n %x = new.ref class=Nothing", "line 2: cannot resolve `Nothing`"},
        {"b0:\n %x = add.i16 1 2", "line 2: unknown word `i16`"},
        {"b0:\n return 1x", "line 2: not a number: `1x`"},
        {"b0: <- b0\n return", "line 1: no edge comes from `b0`"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SCOPED_ARENA(arena);
        const char *error;
        cr_assert_null(graph_parse(&arena, cases[i][0], world_resolve, NULL, &error));
        cr_expect_str_eq(error, cases[i][1]);
    }
}

#define FORK "b0:\n %p = parameter.i32\n branch %p -> b1 b2\n"
#define DIAMOND FORK "b1:\n %x = neg.i32 %p\n goto -> b3\nb2:\n goto -> b3\nb3:\n"

Test(ir_text, verifier_rejects_broken_graphs)
{
    static const char *const cases[][2] = {
        {"b0:", "is empty"},
        {"b0:\n %x = parameter.i32", "no terminator"},
        {"b0:\n return\n return", "is not last"},
        {"b0:\n goto -> b0", "has predecessors"},
        {"b0:\n goto", "number of successors"},
        {"b0:\n %x = add.i32 1\n return", "number of inputs"},
        {"b0:\n %x = add.i32 1 2L\n return", "input of the wrong type"},
        {"b0:\n %x = and.f32 1F 2F\n return", "wrong result type"},
        {"b0:\n store_field @a 1 field=A.l\n return", "input of the wrong type"},
        {"b0:\n %x = compare.i32 1 2\n return", "lacks its condition"},
        {"b0:\n poll\n return", "lacks its state"},
        {"b0:\n poll state=1\n return", "state that is none"},
        {"b0:\n %x = neg.i32 %y\n %y = neg.i32 1\n return", "does not dominate"},
        {"b0:\n %v = virtual_object.ref class=A\n return %v", "no value"},
        {"b0:\n %f = virtual_field 1 kind=int\n %s = state %f\n deoptimize state=%s", "misplaced"},
        {"b0:\n switch 1 5 4 -> b1 b2 b3\nb1:\n return\nb2:\n return\nb3:\n return", "ascending"},
        {FORK "b1:\n goto -> b2\nb2:\n return", "another predecessor"},
        {DIAMOND " return %x", "does not dominate"},
        {DIAMOND " %y = phi.i32 1 %x\n return", "does not dominate"},
        {DIAMOND " %y = neg.i32 1\n %z = phi.i32 1 2\n return", "no phi"},
        {DIAMOND " %f = virtual_field %x kind=int\n %v = virtual_object.ref %f class=A\n %outer = state %v flag\n"
                 " %s = state state=%outer\n deoptimize state=%s",
         "does not dominate"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SCOPED_ARENA(arena);
        const char *error;
        Graph *graph = graph_parse(&arena, cases[i][0], world_resolve, NULL, &error);
        cr_assert(graph, "%s", error);
        graph_order_blocks(graph);
        const char *fault = graph_verify(graph);
        cr_expect(fault && strstr(fault, cases[i][1]), "%s\ngave: %s", cases[i][0], fault ? fault : "no fault");
    }
}

Test(ir_text, verifier_finds_a_phi_that_lacks_an_input)
{
    SCOPED_ARENA(arena);
    Graph *graph = world_parse(&arena, DIAMOND " %y = phi.i32 1 2\n return", "input");
    VEC_LAST(graph->blocks)->first->input_count--;
    cr_assert(strstr(graph_verify(graph), "each predecessor"));
}

Test(ir_text, verifier_finds_uses_of_removed_and_replaced_nodes)
{
    SCOPED_ARENA(arena);
    Graph *graph = world_parse(&arena, "b0:\n %p = parameter.i32\n return %p", "input");
    Node *parameter = graph->blocks.items[0]->first;
    node_remove(parameter);
    cr_assert(strstr(graph_verify(graph), "in no block"));
    node_replace(parameter, graph_constant(graph, TYPE_I32, 1));
    cr_assert(strstr(graph_verify(graph), "replaced"));
    graph_apply_replacements(graph);
    cr_assert_null(graph_verify(graph));
}
