/* Stitches branches and switches. Each edge that has been seen counts itself; any other is a miss. */
#include "jit/stitch/stitcher.h"

#define AS_NEGATION(name, text, negated, swapped) [CONDITION_##name] = CONDITION_##negated,
static const Condition negations[CONDITION_COUNT] = {FOR_EACH_CONDITION(AS_NEGATION)};

#define AS_SWAPPED(name, text, negated, swapped) [CONDITION_##name] = CONDITION_##swapped,
static const Condition swaps[CONDITION_COUNT] = {FOR_EACH_CONDITION(AS_SWAPPED)};

static void jump_if(Stitcher *s, Kind kind, Condition condition, bool with_constant, int32_t constant, Label label)
{
    assemble(&s->as, stencil_for(RC_IF, kind, IF_VARIANT(condition, with_constant), with_constant && !constant),
             (Filling){.x = constant, .jump = label});
}

uint32_t stitch_branch(Stitcher *s, const Scope *scope, uint32_t index, Edge *other)
{
    const Insn *insn = &scope->code->insns[index];
    const InsnInfo *info = &scope->code->info[index];
    uint32_t *counters = profile_cell(scope->method, insn)->edge_counts;
    uint32_t likelier = counters[1] >= counters[0];
    *other = (Edge){0, insn_edge_target(scope->code, index, !likelier), &counters[!likelier], s->known};
    if (!counters[likelier]) {
        stitch_exit(s, scope, EXIT_MISS);
        s->inlining_fails = true;
        return TRACE_ENDS;
    }
    Condition condition = likelier ? info->variant / 2 : negations[info->variant / 2]; /* of the other edge */
    bool with_constant = info->variant % 2;
    uint32_t tested = frame_slot(scope, insn->a);
    if (!with_constant && s->known.in_a == frame_slot(scope, insn->b)) { /* it may then stay unsaved */
        load_b(s, tested);
        condition = swaps[condition];
    } else {
        if (!with_constant)
            load_b(s, frame_slot(scope, insn->b));
        load_a(s, tested);
    }
    if (*other->counter)
        other->label = label_new(&s->as);
    jump_if(s, info->kind, condition, with_constant, insn->x,
            other->label ? other->label : exit_label(s, scope, EXIT_MISS));
    finish_insn(s, scope, index);

    bool tests_null = info->kind == KIND_REF && with_constant;
    Known before = s->known;
    if (tests_null)
        note_object(s, tested, true);
    other->known = condition == CONDITION_NE ? s->known : before;
    s->known = condition == CONDITION_NE ? before : s->known;
    glue(s, GLUE_COUNT, (Filling){.x = LOW(&counters[likelier])});
    return insn_edge_target(scope->code, index, likelier);
}

/* The keys from `first_key` up to that of the next range go one way. */
typedef struct {
    int32_t first_key;
    Label label;
    uint64_t weight;
} KeyRange;

/* A tree of tests, balanced by weight, as CPUs predict those far better than a jump through a table. */
static void stitch_tree(Stitcher *s, const KeyRange *ranges, uint32_t count)
{
    while (count > 1) {
        uint64_t total = 0, below = ranges[0].weight;
        for (uint32_t i = 0; i < count; i++)
            total += ranges[i].weight;
        uint32_t split = 1;
        while (split < count - 1 && 2 * below + ranges[split].weight < total)
            below += ranges[split++].weight;
        if (count - split == 1) {
            jump_if(s, KIND_INT, CONDITION_GE, true, ranges[split].first_key, ranges[split].label);
            count--;
            continue;
        }
        Label upper = split == 1 ? 0 : label_new(&s->as);
        jump_if(s, KIND_INT, upper ? CONDITION_GE : CONDITION_LT, true, ranges[split].first_key,
                upper ? upper : ranges->label);
        if (upper) {
            stitch_tree(s, ranges, split);
            label_bind(&s->as, upper);
        }
        ranges += split;
        count -= split;
    }
    glue(s, GLUE_JUMP, (Filling){.jump = ranges->label});
}

static Label case_label(Stitcher *s, const Scope *scope, uint32_t index, uint32_t edge, uint32_t *counter)
{
    if (!*counter)
        return exit_label(s, scope, EXIT_MISS);
    Edge pending = {label_new(&s->as), insn_edge_target(scope->code, index, edge), counter, s->known};
    pending.known.a_is_unsaved = false;
    VEC_PUSH(s->as.arena, s->edges, pending);
    return pending.label;
}

static void add_range(KeyRange *ranges, uint32_t *count, KeyRange range)
{
    if (!*count || ranges[*count - 1].label != range.label)
        ranges[(*count)++] = range;
}

void stitch_switch(Stitcher *s, const Scope *scope, uint32_t index)
{
    const Insn *insn = &scope->code->insns[index];
    const SwitchTable *table = FROM_LOW(const SwitchTable, insn->x);
    uint32_t *counters = profile_edge_counts(profile_cell(scope->method, insn), RC_SWITCH), count = 0;
    load_a(s, frame_slot(scope, insn->a));
    KeyRange *ranges = ARENA_NEW(s->as.arena, KeyRange, 2 * table->count + 1);
    KeyRange others = {INT32_MIN, case_label(s, scope, index, table->count, &counters[table->count]),
                       1 + counters[table->count] / (table->count + 1)};
    for (uint32_t edge = 0; edge < table->count; edge++) {
        int32_t key = table->words[edge];
        if (others.first_key < key)
            add_range(ranges, &count, others);
        add_range(ranges, &count,
                  (KeyRange){key, case_label(s, scope, index, edge, &counters[edge]), 1 + (uint64_t)counters[edge]});
        others.first_key = (int32_t)((uint32_t)key + 1);
    }
    if (!table->count || table->words[table->count - 1] != INT32_MAX)
        add_range(ranges, &count, others);
    stitch_tree(s, ranges, count);
}
