#include "jit/plugin/pass_check.h"

#include <unistd.h>

#include "jit/ir/text.h"
#include "jit/ir/verify.h"

/* stderr stays locked, so that another compiler thread's report does not mingle with this one. */
static _Noreturn void report(const Pass *pass, const Graph *graph, const char *title, const char *fault)
{
    fflush(NULL);
    flockfile(stderr);
    fprintf(stderr, "kiln: the pass '%s' of %s broke the IR of %s: %s\n", pass->name, pass->plugin, title, fault);
    if (graph_is_printable(graph))
        graph_print(graph, stderr);
    _exit(1);
}

void pass_check_structure(const Pass *pass, const Graph *graph, const char *title)
{
    const char *fault = graph_verify(graph);
    if (fault)
        report(pass, graph, title, fault);
}

static const char *check_call(const Node *call)
{
    const Method *callee = call->method;
    if (call->input_count != callee->arg_count)
        return "has the wrong number of arguments";
    for (uint32_t i = 0; i < call->input_count; i++)
        if (call->inputs[i]->type != ir_type_of(callee->arg_kinds[i]))
            return "has an argument of the wrong type";
    return call->type == ir_type_of(callee->result_kind) ? NULL : "has the wrong result type";
}

static const char *check_node(const Node *node, const Method *root, bool is_expanded)
{
    for (const Node *part = node; part; part = part->state)
        if (op_info[part->op].attributes & HAS_METHOD && !part->method)
            return part == node ? "lacks its method" : "has a state that lacks its method";
    switch (node->op) {
    case IR_BOX:
    case IR_RESUME_POINT: return is_expanded ? "is too late: `expand` has run, or does not run in this tier" : NULL;
    case IR_CALL:
    case IR_CALL_VIRTUAL: return check_call(node);
    case IR_RETURN:
        return (node->input_count ? node->inputs[0]->type : TYPE_VOID) == ir_type_of(root->result_kind)
                   ? NULL
                   : "does not give the method's type";
    default: return NULL;
    }
}

void pass_check_meaning(const Pass *pass, const Graph *graph, const Method *method, bool is_expanded)
{
    FOR_BLOCKS(block, graph) {
        uint32_t position = 0;
        FOR_NODES(node, block) {
            position++;
            const char *fault = check_node(node, method, is_expanded);
            if (fault)
                report(pass, graph, method_external_name(graph->arena, method),
                       arena_printf(graph->arena, "node %u of b%u, %s, %s", position, block->id, op_info[node->op].text,
                                    fault));
        }
    }
}
