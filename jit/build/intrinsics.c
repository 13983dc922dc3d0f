/* JDK methods that become IR in place of a call. */
#include "jit/build/builder.h"
#include "vm/link/loader.h"
#include "vm/link/mirror.h"
#include "vm/thread/thread.h"

typedef struct {
    Builder *b;
    Node **args;
    IrType type; /* of the result */
    int detail;  /* from the table */
    Node *result;
} Site;

/* Returns false, having emitted nothing, if the method must be called after all. */
typedef bool Intrinsic(Site *site);

static bool gives(Site *site, Node *result)
{
    site->result = result;
    return true;
}

static bool may_guard(const Site *site)
{
    return !has_failed_here(site->b, REASON_INTRINSIC);
}

static void guard(const Site *site, Node *test)
{
    emit_guard(site->b, test, true, REASON_INTRINSIC);
}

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

static bool first_argument(Site *site)
{
    return gives(site, site->args[0]);
}

static bool keep_alive(Site *site)
{
    EMIT_NODE(site->b, NODE(KEEP_ALIVE, TYPE_VOID, ), site->args[0]);
    return true;
}

static bool thread_root(Site *site)
{
    return gives(
        site, emit(site->b,
                   NODE(LOAD_THREAD, TYPE_REF, .number = site->detail, .ref_type = {known.Thread, .is_non_null = true}),
                   0, NULL));
}

static bool get_class(Site *site)
{
    return gives(site, EMIT_NODE(site->b, NODE(MIRROR, TYPE_REF, .ref_type = exact_type(known.Class)),
                                 emit_class_of(site->b, site->args[0])));
}

static bool identity_hash(Site *site)
{
    if (!may_guard(site))
        return false;
    guard(site, emit_is_non_null(site->b, site->args[0]));
    return gives(site, EMIT_NODE(site->b, NODE(IDENTITY_HASH, TYPE_I32, ), site->args[0]));
}

static Node *reflected_class(Builder *b, Node *mirror)
{
    if (node_object(mirror))
        return graph_class(b->graph, mirror_class(node_object(mirror)));
    Field *field = known.Class->fields;
    while (field->offset != offsets.Class_vmClass || field->access & ACC_STATIC)
        field++;
    return EMIT_NODE(b, NODE(LOAD_FIELD, TYPE_I32, .field = field), mirror);
}

static bool is_instance(Site *site)
{
    return gives(site, build_instance_of(site->b, site->args[1], reflected_class(site->b, site->args[0])));
}

static bool is_assignable_from(Site *site)
{
    if (!may_guard(site))
        return false;
    guard(site, emit_is_non_null(site->b, site->args[1]));
    return gives(site, emit_is_subtype(site->b, reflected_class(site->b, site->args[1]),
                                       reflected_class(site->b, site->args[0])));
}

static bool new_array(Site *site)
{
    Class *array_class = node_object(site->args[0]) ? mirror_class(node_object(site->args[0]))->array_class : NULL;
    if (!array_class || has_failed_here(site->b, REASON_ARITHMETIC))
        return false;
    return gives(site, build_new_array(site->b, array_class, site->args[1]));
}

static bool allocate_instance(Site *site)
{
    Class *c = node_object(site->args[1]) ? mirror_class(node_object(site->args[1])) : NULL;
    if (!c || !c->instance_bytes || c->access & ACC_ABSTRACT || c == known.Class || !class_is_initialized(c))
        return false;
    return gives(site, build_new(site->b, c));
}

/* A copy that fails has written nothing, so the state from before it can still be resumed. */
static bool array_copy_or_exit(Site *site)
{
    Builder *b = site->b;
    if (!may_guard(site))
        return false;
    Node *before = state_to_resume(b);
    Node *copied = emit(b, NODE(CALL_LEAF, TYPE_I32, .number = HELPER_ARRAY_COPY), 5, site->args);
    b->path.resume_state = before;
    guard(site, copied);
    b->path.resume_state = NULL;
    return true;
}

static bool check_index(Site *site)
{
    if (!may_guard(site))
        return false;
    Node *length = site->args[1];
    guard(site, emit_compare(site->b, length, CONDITION_GE, graph_constant(site->b->graph, length->type, 0)));
    guard(site, emit_compare(site->b, site->args[0], CONDITION_BELOW, length));
    return first_argument(site);
}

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

static bool refers_to(Site *site)
{
    Field *referent = class_declared_field(known.Reference, SYM("referent"), NULL);
    return gives(site,
                 emit_compare(site->b, build_get_field(site->b, referent, site->args[0]), CONDITION_EQ, site->args[1]));
}

static bool is_compile_constant(Site *site)
{
    return gives(site, int_constant(site->b, site->args[0]->op == IR_CONSTANT));
}

/* The caller of the method that asks, unless it is one of those that a stack walk would skip. */
static bool caller_class(Site *site)
{
    const Scope *asker = site->b->scope, *caller = asker->caller;
    if (!caller || !(asker->method->flags & METHOD_CALLER_SENSITIVE) ||
        caller->method->flags & (METHOD_HIDDEN | METHOD_LAMBDA_FORM) ||
        caller->method->owner->package == SYM("java/lang/reflect") ||
        caller->method->owner->package == SYM("jdk/internal/reflect"))
        return false;
    return gives(site, graph_object(site->b->graph, caller->method->owner->mirror));
}

#define BITS_INTRINSICS(class_name)                                            \
    {class_name, "numberOfLeadingZeros", NULL, unary, IR_LEADING_ZEROS},       \
        {class_name, "numberOfTrailingZeros", NULL, unary, IR_TRAILING_ZEROS}, \
        {class_name, "bitCount", NULL, unary, IR_BIT_COUNT},                   \
    {                                                                          \
        class_name, "reverseBytes", NULL, unary, IR_REVERSE_BYTES              \
    }

static const struct Entry {
    const char *class_name, *name;
    const char *descriptor; /* NULL for any */
    Intrinsic *build;
    int detail;
} intrinsics[] = {
    {"java/lang/Object", "getClass", NULL, get_class, 0},
    {"java/lang/Object", "hashCode", NULL, identity_hash, 0},
    {"java/lang/System", "identityHashCode", NULL, identity_hash, 0},
    {"java/lang/System", "arraycopy", NULL, array_copy_or_exit, 0},
    {"java/lang/Class", "isInstance", NULL, is_instance, 0},
    {"java/lang/Class", "isAssignableFrom", NULL, is_assignable_from, 0},
    {"java/lang/Thread", "currentThread", NULL, thread_root, offsetof(Thread, current_thread)},
    {"java/lang/Thread", "currentCarrierThread", NULL, thread_root, offsetof(Thread, carrier_thread)},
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
    {"java/lang/StringUTF16", "getChar", NULL, access_utf16, 0},
    {"java/lang/StringUTF16", "putChar", NULL, access_utf16, 0},
    {"java/lang/ref/Reference", "refersTo0", NULL, refers_to, 0},
    {"java/lang/ref/Reference", "reachabilityFence", NULL, keep_alive, 0},
    {"java/lang/reflect/Array", "newArray", NULL, new_array, 0},
    {"java/lang/invoke/MethodHandleImpl", "isCompileConstant", NULL, is_compile_constant, 0},
    {"java/lang/invoke/MethodHandleImpl", "profileBoolean", NULL, first_argument, 0},
    {"jdk/internal/misc/Unsafe", "allocateInstance", NULL, allocate_instance, 0},
    {"jdk/internal/reflect/Reflection", "getCallerClass", NULL, caller_class, 0},
    {"jdk/internal/util/Preconditions", "checkIndex", NULL, check_index, 0},
};

static const struct Entry *find_intrinsic(const Method *method)
{
    if (method->owner->loader != boot_loader || !(method->flags & (METHOD_INTRINSIC_CANDIDATE | METHOD_FORCE_INLINE)))
        return NULL;
    for (const struct Entry *entry = intrinsics; entry < intrinsics + COUNT_OF(intrinsics); entry++)
        if (symbol_is(method->name, entry->name) && symbol_is(method->owner->name, entry->class_name) &&
            (!entry->descriptor || symbol_is(method->descriptor, entry->descriptor)))
            return entry;
    return NULL;
}

bool has_intrinsic(const Method *method)
{
    return find_intrinsic(method) != NULL;
}

bool build_intrinsic(Builder *b, Method *method, Node **args, Node **result)
{
    const struct Entry *entry = find_intrinsic(method);
    if (!entry)
        return method->owner->name == SYM("jdk/internal/misc/Unsafe") && method->owner->loader == boot_loader &&
               build_unsafe_intrinsic(b, method, args, result);
    Site site = {b, args, ir_type_of(method->result_kind), entry->detail, NULL};
    bool is_built = entry->build(&site);
    *result = site.result;
    return is_built;
}
