/* A file of IR cases. No pass runs: a graph that the verifier accepts must instead parse as it prints. */
// covers: jit/ir/(parse|print|verify) jit/plugin/ir_cases
#include "jit/passes/passes.h"
#include "jit/plugin/ir_cases.h"
#include "tests/parsers/target.h"
#include "tests/unit/ir_world.h"

static bool has_graph;

void check_for_all_passes(Graph *graph, int tier, const char *title) IN_PLACE_OF(passes_run);
void check_for_pass(const Pass *pass, Graph *graph, int tier, const char *title) IN_PLACE_OF(pass_run);

void check_for_all_passes(Graph *graph, UNUSED int tier, UNUSED const char *title)
{
    has_graph = true;
    const char *text = graph_text(graph), *problem;
    Graph *again = graph_parse(graph->arena, text, world_resolve, NULL, &problem);
    if (again) {
        graph_order_blocks(again);
        problem = graph_verify(again);
    }
    if (problem || strcmp(graph_text(again), text) != 0)
        fatal("this does not parse as it prints:\n%s%s", text, problem ?: graph_text(again));
}

void check_for_pass(UNUSED const Pass *pass, Graph *graph, int tier, const char *title)
{
    check_for_all_passes(graph, tier, title);
}

void target_start(void)
{
    world_init();
}

bool target_take(const uint8_t *bytes, size_t size_bytes)
{
    has_graph = false;
    ir_cases_run(input_as_file(bytes, size_bytes), world_resolve, NULL);
    return has_graph;
}
