/* A site with up to a few dozen members switches on the method, and inlines each case. A tree of conditional branches
 * is predicted far better than one indirect call, and most targets are accessors that are smaller than their calls. */
#include "jit/build/reflection.h"

#include <stdlib.h>

enum { MOST_CASES_ELSEWHERE = 4 };
#define LEAST_COVERED_SHARE 0.7F
#define ALL_COVERED_SHARE 0.98F
#define DEFAULT_SHARE 0.001F

typedef struct {
    int32_t key; /* the method's address */
    Object *callee;
    const SeenValue *seen;
} Case;

static int by_key(const void *a, const void *b)
{
    int32_t x = ((const Case *)a)->key, y = ((const Case *)b)->key;
    return (x > y) - (x < y);
}

/* The members that can come to this method of Callee. Returns 0 unless they cover most calls. */
static uint32_t list_cases(const Builder *b, const Method *method, Case *cases, float *covered_share)
{
    const MemberUse *use = b->member_use;
    const SiteProfile *profile = use->profile;
    uint32_t count = 0, covered = 0, most = is_worth_many_cases(b) ? PROFILED_VALUES : MOST_CASES_ELSEWHERE;
    for (const SeenValue *seen = profile->values; seen < profile->values + profile->value_count && most--; seen++) {
        Object *callee = accessor_description(use->member_class, seen->value);
        if (!callee)
            continue;
        covered += seen->count;
        const Method *target = callee_method(callee);
        bool is_new = true; /* a member gets another accessor when the JDK drops its cache of members */
        for (uint32_t i = 0; i < count; i++)
            is_new &= cases[i].key != (int32_t)LOW(target);
        if (is_new && (method->name == SYM("construct") ||
                       (target->result_kind == KIND_REF) == (method->result_kind == KIND_REF)))
            cases[count++] = (Case){(int32_t)LOW(target), callee, seen};
    }
    qsort(cases, count, sizeof(Case), by_key);
    *covered_share = (float)covered / (float)(profile->count + 1);
    return *covered_share >= LEAST_COVERED_SHARE ? count : 0;
}

/* Every Callee of one method is as good as another, so the profile's can stand for the one at hand. */
static Node *build_case(Builder *b, const Case *c, Method *method, Node **args)
{
    MemberUse *use = b->member_use;
    MemberUse one = {use->site, .seen = c->seen, .description = graph_object(b->graph, c->callee),
                     .shape = OBJECT_FIELD(Shape, c->callee, use->member_class->shape->offset)};
    depend_on(b, callee_method(c->callee)->owner); /* so that no other method comes to have its address */
    args = arena_copy(b->arena, args, method->arg_count * sizeof(Node *));
    args[0] = one.description;
    b->member_use = &one;
    Node *result = call_direct(b, method, args);
    b->member_use = use;
    return result;
}

bool build_callee_switch(Builder *b, Method *method, Node **args, Node **result)
{
    MemberUse *use = b->member_use;
    if (!use || use->description != args[0] || use->seen || !b->path.block)
        return false;
    Case cases[PROFILED_VALUES];
    float covered_share;
    uint32_t count = use->profile ? list_cases(b, method, cases, &covered_share) : 0, calls = 0;
    if (!count)
        return false;

    Node *inputs[1 + PROFILED_VALUES] = {emit_plain_load(b, reflection_fields.callee_method, args[0])};
    for (uint32_t i = 0; i < count; i++) {
        inputs[1 + i] = int_constant(b, cases[i].key);
        calls += cases[i].seen->count;
    }
    state_to_resume(b); /* made here, so that all cases share it */
    emit(b, NODE(SWITCH, TYPE_VOID, ), 1 + count, inputs);
    Path from = b->path;
    Join results = {0};
    for (uint32_t i = 0; i < count; i++) {
        b->path = from;
        b->path =
            path_fork(b, from.block->frequency * covered_share * (float)cases[i].seen->count / (float)(calls + 1));
        join_arrive_with(b, &results, build_case(b, &cases[i], method, args));
    }
    b->path = from;
    b->path = path_fork(b, from.block->frequency * (1 - covered_share + DEFAULT_SHARE));
    MemberUse others = *use;
    others.profile = NULL;
    /* Others that are rare are not worth code of their own. */
    b->member_use = covered_share < ALL_COVERED_SHARE ? &others : NULL;
    join_arrive_with(b, &results, call_direct(b, method, args));
    b->member_use = use;
    *result = join_merge_value(b, &results, ir_type_of(method->result_kind));
    return true;
}
