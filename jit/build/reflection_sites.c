/* A watched call site (vm/link/dynamic_sites.h): tests for what its profile has seen, and then inlines the JDK's code
 * with that knowledge, which the JDK's own profiles, shared by all sites, could not give. */
#include "jit/build/reflection.h"

#include "vm/link/dispatch.h"

enum { MIN_PROFILED_CALLS = 20, MOST_UNPREPARED_ONE_IN = 8, MOST_TESTED_MEMBERS = 2, MOST_TESTED_HANDLES = 16 };
#define RIGHT_PROBABILITY 0.999F

Guess guess_at(Builder *b, Scope *site, Reason reason)
{
    Scope *scope = b->scope;
    state_to_resume(b); /* before any split, so that all guards share it */
    b->scope = site;
    Guess guess = {site, reason, .is_guarded = may_speculate_here(b, reason)};
    b->scope = scope;
    return guess;
}

void guess_require(Builder *b, Guess *guess, Node *test)
{
    if (guess->is_guarded) {
        Scope *scope = b->scope;
        state_to_resume(b);
        b->scope = guess->site;
        emit_guard(b, test, true, guess->reason);
        b->scope = scope;
        return;
    }
    Path wrong = path_split(b, test, RIGHT_PROBABILITY), right = b->path;
    b->path = wrong;
    join_arrive(b, &guess->wrong, NULL);
    b->path = right;
}

Node *emit_plain_load(Builder *b, Field *field, Node *object)
{
    return EMIT_NODE(b,
                     NODE(LOAD_FIELD, ir_type_of(field->kind), .field = field,
                          .ref_type = declared_type(field->owner, field->descriptor->text)),
                     object);
}

static void know(MemberUse *use, const Node *object, const Field *field, Node *value)
{
    CHECK(use->known_count < MAX_KNOWN_FIELDS);
    use->known[use->known_count++] = (__typeof__(*use->known)){object, field, value};
}

Node *member_use_field(Builder *b, const Field *field, const Node *node)
{
    const MemberUse *use = b->member_use;
    for (uint32_t i = 0; i < use->known_count; i++)
        if (use->known[i].object == node && use->known[i].field == field)
            return use->known[i].value;
    /* The simplifier does not trust a final that is zero, but these objects have long been constructed. */
    const Object *object = node_object(node);
    if (!object || field->kind == KIND_REF || (field->access & (ACC_FINAL | ACC_STATIC)) != ACC_FINAL ||
        field->owner->package != SYM("jdk/internal/reflect") || !class_is_subtype(object_class(object), field->owner))
        return NULL;
    return value_load((const char *)object + field->offset, field->kind).bits
               ? NULL
               : graph_constant(b->graph, ir_type_of(field->kind), 0);
}

/* One call of Method.invoke, Constructor.newInstance or a Field's getter or setter. */
typedef struct {
    Method *callee;
    Node **args;
    const MemberClass *member_class;
    SiteProfile profile;
    Node *override, *accessor;
    Guess guess;
} MemberSite;

/* AccessibleObject remembers the last caller that has passed. A stale value only sends us the long way. */
static void require_cached_access(Builder *b, MemberSite *site)
{
    const ReflectionFields *fields = &reflection_fields;
    Node *member = site->args[0], *caller = graph_object(b->graph, b->scope->method->owner->mirror);
    Join join = {0};
    Path checked = path_split(b, site->override, 0.5F);
    join_arrive(b, &join, NULL);
    b->path = checked;
    Node *owner = emit_plain_load(b, site->member_class->clazz, member);
    Path foreign = path_split(b, emit_compare(b, owner, CONDITION_EQ, caller), 0.1F);
    join_arrive(b, &join, NULL);
    b->path = foreign;
    Node *modifiers = emit_plain_load(b, site->member_class->modifiers, member);
    guess_require(b, &site->guess,
                  emit_compare(b, emit_binary(b, IR_AND, modifiers, int_constant(b, ACC_PROTECTED)), CONDITION_EQ,
                               int_constant(b, 0)));
    Node *cache = emit_plain_load(b, fields->access_cache, member);
    guess_require(b, &site->guess, emit_is_non_null(b, cache));
    guess_require(
        b, &site->guess,
        emit_compare(b, emit_class_of(b, cache), CONDITION_EQ, graph_class(b->graph, fields->weak_reference)));
    guess_require(b, &site->guess, emit_compare(b, emit_plain_load(b, fields->referent, cache), CONDITION_EQ, caller));
    join_arrive(b, &join, NULL);
    join_merge_value(b, &join, TYPE_VOID);
}

static void know_shape(Builder *b, MemberUse *use, const MemberClass *member_class)
{
    const ReflectionFields *fields = &reflection_fields;
    bool is_static = shape_part(use->shape, SHAPE_IS_STATIC);
    if (use_knows(use, SHAPE_KIND))
        know(use, use->description, member_class->kind, int_constant(b, (int32_t)shape_part(use->shape, SHAPE_KIND)));
    if (use_knows(use, SHAPE_IS_STATIC)) /* no other modifier is looked at once access is settled */
        know(use, use->member, member_class->modifiers, int_constant(b, is_static ? ACC_STATIC : 0));
    if (member_class == &fields->method)
        know(use, use->member, fields->caller_sensitive, int_constant(b, -1));
    if (member_class != &fields->field)
        return;
    if (use_knows(use, SHAPE_IS_STATIC))
        know(use, use->description, fields->is_static, int_constant(b, is_static));
    if (use_knows(use, SHAPE_IS_VOLATILE))
        know(use, use->description, fields->is_volatile,
             int_constant(b, (int32_t)shape_part(use->shape, SHAPE_IS_VOLATILE)));
}

static Node *inline_use(Builder *b, MemberSite *site, MemberUse *use, Node *accessor, bool has_access)
{
    const MemberClass *member_class = site->member_class;
    if (!has_access)
        require_cached_access(b, site);
    know(use, use->member, reflection_fields.override, site->override);
    for (size_t i = 0; i < COUNT_OF(member_class->accessors); i++)
        know(use, use->member, member_class->accessors[i], accessor);
    if (use->description && member_class->callee)
        know(use, accessor, member_class->callee, use->description);
    if (use->description)
        know_shape(b, use, member_class);
    b->member_use = use;
    Node *result = call_direct(b, site->callee, site->args);
    b->member_use = NULL;
    return result;
}

static Node *use_one_member(Builder *b, MemberSite *site, const SeenValue *seen)
{
    Object *accessor = seen->value;
    const MemberClass *member_class = site->member_class;
    Object *description = accessor_description(member_class, accessor);
    MemberUse use = {b->scope, &site->profile, member_class, seen, .member = site->args[0]};
    bool has_access = false;
    if (description) {
        const Object *root = object_get_ref(description, member_class->root->offset);
        use.description = graph_object(b->graph, description);
        use.shape = OBJECT_FIELD(Shape, description, member_class->shape->offset);
        has_access = shape_part(use.shape, SHAPE_IS_OPEN) ||
                     member_is_plainly_accessible(member_class, root, b->scope->method->owner);
    }
    return inline_use(b, site, &use, graph_object(b->graph, accessor), has_access);
}

static Node *use_many_members(Builder *b, MemberSite *site)
{
    const MemberClass *member_class = site->member_class;
    Node *accessor = site->accessor;
    MemberUse use = {b->scope,
                     &site->profile,
                     member_class,
                     .member = site->args[0],
                     .description = accessor,
                     .shape = site->profile.shape,
                     .unknown = site->profile.varying};
    guess_require(b, &site->guess, emit_is_non_null(b, accessor));
    guess_require(
        b, &site->guess,
        emit_compare(b, emit_class_of(b, accessor), CONDITION_EQ, graph_class(b->graph, member_class->accessor_class)));
    if (member_class->callee)
        use.description = EMIT_NODE(b,
                                    NODE(LOAD_FIELD, TYPE_REF, .field = member_class->callee,
                                         .ref_type = exact_type(member_class->shape->owner)),
                                    accessor);
    Shape mask = 0;
    for (uint32_t part = 0; part < SHAPE_PARTS; part++)
        mask |= use_knows(&use, part) ? (Shape)SHAPE_PART_MASK << part * SHAPE_PART_BITS : 0;
    Node *shape = emit_binary(b, IR_AND, emit_plain_load(b, member_class->shape, use.description),
                              graph_constant(b->graph, TYPE_I64, (int64_t)mask));
    guess_require(
        b, &site->guess,
        emit_compare(b, shape, CONDITION_EQ, graph_constant(b->graph, TYPE_I64, (int64_t)(use.shape & mask))));
    return inline_use(b, site, &use, accessor, use_knows(&use, SHAPE_IS_OPEN) && shape_part(use.shape, SHAPE_IS_OPEN));
}

/* How many of the profile's values are worth a test: all that were seen, or none. */
static uint32_t tested_value_count(const SiteProfile *profile, uint32_t most)
{
    bool is_known = !profile->has_more_values && profile->count >= MIN_PROFILED_CALLS;
    return is_known && profile->value_count <= most ? profile->value_count : 0;
}

/* Goes on where `node` is the value with this index, and returns the path where it is not. */
static Path split_on_value(Builder *b, const SiteProfile *profile, Node *node, uint32_t index)
{
    Node *matches = emit_compare(b, node, CONDITION_EQ, graph_object(b->graph, profile->values[index].value));
    uint32_t remaining = 1;
    for (uint32_t later = index; later < profile->value_count; later++)
        remaining += profile->values[later].count;
    if (index + 1 < profile->value_count)
        return path_split(b, matches, (float)profile->values[index].count / (float)remaining);
    if (!may_speculate_here(b, REASON_TYPE_PROFILE))
        return path_split(b, matches, 0.9F);
    emit_guard(b, matches, true, REASON_TYPE_PROFILE);
    return (Path){0};
}

static void load_accessor(Builder *b, MemberSite *site)
{
    Field *const *accessors = site->member_class->accessors;
    const bool *saw_override = site->profile.saw_override;
    site->override = emit_plain_load(b, reflection_fields.override, site->args[0]);
    if (saw_override[true] != saw_override[false]) {
        guess_require(
            b, &site->guess,
            emit_compare(b, site->override, saw_override[true] ? CONDITION_NE : CONDITION_EQ, int_constant(b, 0)));
        site->override = int_constant(b, saw_override[true]);
    }
    site->accessor = emit_plain_load(b, accessors[saw_override[true]], site->args[0]);
    if (site->override->op != IR_CONSTANT && accessors[true] != accessors[false])
        site->accessor = EMIT_NODE(b, NODE(SELECT, TYPE_REF, ), site->override, site->accessor,
                                   emit_plain_load(b, accessors[false], site->args[0]));
}

/* Makes the profile one that has seen nothing but this constant. */
static void narrow_profile(SiteProfile *profile, const MemberClass *member_class, const Object *member)
{
    bool override = OBJECT_FIELD(uint8_t, member, reflection_fields.override->offset);
    SeenValue only = {.value = object_get_ref(member, member_class->accessors[override]->offset)};
    atomic_thread_fence(memory_order_acquire); /* the accessor may be new */
    for (uint32_t i = 0; i < profile->value_count; i++)
        only = profile->values[i].value == only.value ? profile->values[i] : only;
    *profile = (SiteProfile){.count = only.value ? MIN_PROFILED_CALLS : 0, .value_count = 1, .values = {only}};
    profile->saw_override[override] = true;
}

static Node *build_member_call(Builder *b, MemberSite *site)
{
    const SiteProfile *profile = &site->profile;
    uint32_t value_count = tested_value_count(profile, MOST_TESTED_MEMBERS);
    bool has_shapes = profile->has_shape && !profile->saw_shapeless;
    if (profile->count < MIN_PROFILED_CALLS || profile->unprepared_count > profile->count / MOST_UNPREPARED_ONE_IN ||
        (!value_count && !has_shapes))
        return call_direct(b, site->callee, site->args);

    Join results = {0};
    site->guess = guess_at(b, b->scope, REASON_INTRINSIC);
    load_accessor(b, site);
    for (uint32_t i = 0; i < value_count; i++) {
        Path others = split_on_value(b, profile, site->accessor, i);
        join_arrive_with(b, &results, use_one_member(b, site, &profile->values[i]));
        b->path = others;
    }
    if (b->path.block && has_shapes)
        join_arrive_with(b, &results, use_many_members(b, site));
    join_arrive(b, &site->guess.wrong, NULL);
    join_merge_value(b, &site->guess.wrong, TYPE_VOID);
    if (b->path.block) {
        Node prototype = {.op = IR_CALL, .type = ir_type_of(site->callee->result_kind), .method = site->callee};
        join_arrive_with(b, &results, emit_call(b, &prototype, site->callee->arg_count, site->args));
    }
    return join_merge_value(b, &results, ir_type_of(site->callee->result_kind));
}

/* For a MethodHandle or VarHandle. A constant one folds by itself. */
static Node *build_handle_call(Builder *b, const SiteProfile *profile, Method *invoker, Node **args)
{
    Join results = {0};
    Node *handle = args[0];
    uint32_t count = tested_value_count(profile, is_worth_many_cases(b) ? MOST_TESTED_HANDLES : MOST_TESTED_MEMBERS);
    state_to_resume(b);
    for (uint32_t i = 0; i < count && handle->op != IR_CONSTANT; i++) {
        Path others = split_on_value(b, profile, handle, i);
        Node **folded = arena_copy(b->arena, args, invoker->arg_count * sizeof(Node *));
        folded[0] = graph_object(b->graph, profile->values[i].value);
        join_arrive_with(b, &results, call_direct(b, invoker, folded));
        b->path = others;
    }
    if (b->path.block)
        join_arrive_with(b, &results, call_direct(b, invoker, args));
    return join_merge_value(b, &results, ir_type_of(invoker->result_kind));
}

Node *build_watched_call(Builder *b, const Insn *insn, const InsnInfo *info, Method *callee, Node **args)
{
    emit_null_check(b, args[0]);
    if (b->c->tier != 4 || !b->path.block)
        return call_direct(b, callee, args);
    MemberSite site = {callee, args, .member_class = member_class_of(callee->owner)};
    if (!site.member_class) {
        const Method *declared = pool_resolved(&b->scope->method->owner->pool, info->pool_index);
        site.profile = site_profile(insn, declared->owner);
        return build_handle_call(b, &site.profile, callee, args);
    }
    site.profile = site_profile(insn, site.member_class->accessor_class->all_interfaces[0]);
    const Object *constant = node_object(args[0]);
    if (constant && object_class(constant) == callee->owner)
        narrow_profile(&site.profile, site.member_class, constant);
    MemberUse *outer = b->member_use;
    b->member_use = NULL;
    Node *result = build_member_call(b, &site);
    b->member_use = outer;
    return result;
}
