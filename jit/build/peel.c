/* Which loops are unrolled while they are built: those whose first test folds and that will soon end, such as a walk
 * along a chain of fresh objects. Each iteration then has its own constants and exact types. */
#include <stdlib.h>

#include "jit/build/builder.h"

enum { MAX_PEELED_ITERATIONS = 8, MAX_PEELED_INSNS = 160 };

typedef struct {
    Node **slots;
    bool reads_fresh;
} Probe;

/* What the instruction gives, if that is known with no new node. */
static Node *known_result(Builder *b, Probe *probe, uint32_t index)
{
    const Scope *scope = b->scope;
    const Insn *insn = &scope->code->insns[index];
    const InsnInfo *info = &scope->code->info[index];
    Operand operand = insn_read_operand(scope->code, index, 1);
    Node *input = operand.kind == KIND_NONE ? NULL : probe->slots[operand.slot];
    if (info->op == RC_MOVE)
        return input;
    if (!input || info->variant != VARIANT_PLAIN)
        return NULL;
    probe->reads_fresh |= is_fresh(b, input);
    if (info->op == RC_LENGTH && input->op == IR_NEW_ARRAY)
        return input->inputs[0];
    bool is_word = info->kind == KIND_INT || info->kind == KIND_REF;
    return info->op == RC_GET_FIELD && is_word ? fresh_value(b, input, (uint32_t)insn->x, info->kind) : NULL;
}

/* Guesses how many more iterations there are, going by the test that ends the header; -1 if there is no telling. */
static int64_t iterations_left(Builder *b, const FlowBlock *header, Probe *probe)
{
    const Scope *scope = b->scope;
    const RegisterCode *code = scope->code;
    uint32_t last = flow_last_insn(code, header);
    if (code->info[last].op != RC_IF || literal_is_loaded(b, last))
        return -1;
    bool stays_if_taken = flow_loop_has(header, scope->flow.at[insn_edge_target(code, last, 0)]);
    if (stays_if_taken == flow_loop_has(header, scope->flow.at[insn_edge_target(code, last, 1)]))
        return -1;
    for (uint32_t i = header->start; i < last; i++)
        if (insn_result_slot(code, i) != NO_SLOT)
            probe->slots[insn_result_slot(code, i)] = known_result(b, probe, i);

    const Insn *test = &code->insns[last];
    Node *left = probe->slots[test->a];
    Node *right = !left                ? NULL
                  : test->b == NO_SLOT ? graph_constant(b->graph, left->type, test->x)
                                       : probe->slots[test->b];
    Truth truth = right ? simplify_relation(b->simplifier, b->path.block, left, code->info[last].variant / 2, right)
                        : TRUTH_UNKNOWN;
    if (truth == TRUTH_UNKNOWN)
        return -1;
    if ((truth == TRUTH_TRUE) != stays_if_taken)
        return 0;
    probe->reads_fresh |= is_fresh(b, left);
    if (left->type == TYPE_REF)
        return is_fresh(b, left) ? 1 : -1;
    bool are_constants = left->type == TYPE_I32 && left->op == IR_CONSTANT && right->op == IR_CONSTANT;
    return are_constants ? llabs(left->number - right->number) + (left == right) : -1;
}

bool should_peel(Builder *b, const FlowBlock *header, uint32_t peeled_count)
{
    const Scope *scope = b->scope;
    const RegisterCode *code = scope->code;
    if (b->c->tier != 4 || peeled_count > MAX_PEELED_ITERATIONS)
        return false;
    Probe probe = {arena_copy(b->arena, scope->slots, code->slot_count * sizeof(Node *)), false};
    int64_t left = iterations_left(b, header, &probe);
    if (left <= 0 || peeled_count + left > MAX_PEELED_ITERATIONS)
        return left == 0;
    uint32_t insn_count = 0;
    bool calls = false;
    for (uint32_t i = header->order; i < header->loop_end; i++) {
        const FlowBlock *block = scope->flow.ordered[i];
        if (block->loop != header)
            return false;
        insn_count += block->end - block->start;
        for (uint32_t index = block->start; index < block->end; index++)
            calls |= code->info[index].op == RC_CALL && code->info[index].variant != VARIANT_GETTER;
    }
    /* There is no telling how large a call will become, so only what fresh objects may bring is worth that risk. */
    return (peeled_count + left) * insn_count <= MAX_PEELED_INSNS && (!calls || probe.reads_fresh);
}
