/* The register entries of JNI methods: one stub of machine code for each erased signature. A stub does what
 * call_on_slots (native_entries.c) does, for the usual case alone. Any other goes to the interpreter before the call,
 * or to jni_end_call after it. */
#include <pthread.h>
#include <stddef.h>

#include "jit/cache/code_cache.h"
#include "runtime/foreign/c_convention.h"
#include "runtime/foreign/transition.h"
#include "runtime/jni/binding.h"
#include "runtime/jni/handles.h"
#include "runtime/jni/stub_assembler.h"

#define ARGUMENT(number) (c_convention.integer_registers[number])
#define RESULT stub_registers.result
#define FIRST stub_registers.scratch[0]
#define SECOND stub_registers.scratch[1]
#define METHOD stub_registers.kept[0]
#define JNI stub_registers.kept[1]
#define OUTER_TOP stub_registers.kept[2]

#define FIELD(base, Type, member) ((Place){base, offsetof(Type, member)})
#define OF_THREAD(member) FIELD(stub_registers.thread, Thread, member)
#define OF_JNI(member) FIELD(JNI, JniThread, member)
_Static_assert(offsetof(Thread, safe_context) < 4096, "or it is no Place");

/* From the stack pointer up, a frame has C's stack words, the slots that are the arguments' handles, and the method's
 * record (vm/interp/jni_entry.h). */
typedef struct {
    const Method *method;
    uint32_t places[MOST_REGISTER_JNI_ARGUMENTS];
    uint32_t slot_words[MOST_REGISTER_JNI_ARGUMENTS];
    uint32_t record_word;
} Plan;

static Place frame_word(uint32_t number)
{
    return (Place){stub_registers.stack, number * sizeof(Value)};
}

static Plan make_plan(const Method *method)
{
    Plan plan = {.method = method};
    CPlaces taken = {.integers = 1 + method_is_static(method)}; /* the JNIEnv and the class */
    for (uint32_t i = 0; i < method->arg_count; i++)
        plan.places[i] = c_next_place(&taken, kind_is_floating(method->arg_kinds[i]));
    plan.record_word = taken.stack_words;
    for (uint32_t i = 0; i < method->arg_count; i++)
        if (method->arg_kinds[i] == KIND_REF)
            plan.slot_words[i] = plan.record_word++;
    return plan;
}

static void pass_argument(Stub *s, const Plan *plan, uint32_t i)
{
    uint32_t place = plan->places[i];
    Register target = place < PLACE_VECTORS ? ARGUMENT(place) : FIRST;
    Register value = i < REGISTER_ARGUMENTS ? ARGUMENT(1 + i) : target;
    if (i >= REGISTER_ARGUMENTS)
        put_load(
            s, value,
            (Place){stub_registers.thread, offsetof(Thread, overflow_args) + (i - REGISTER_ARGUMENTS) * sizeof(Value)});
    if (plan->method->arg_kinds[i] == KIND_REF) {
        put_store(s, frame_word(plan->slot_words[i]), value);
        put_address(s, SECOND, frame_word(plan->slot_words[i]));
        if (i == 0 && !method_is_static(plan->method))
            value = SECOND;
        else
            put_move_unless_zero(s, value, SECOND);
    }
    if (place >= PLACE_STACK)
        put_store(s, frame_word(place - PLACE_STACK), value);
    else if (place >= PLACE_VECTORS)
        put_to_vector(s, place - PLACE_VECTORS, value);
    else if (value != target)
        put_move(s, target, value);
}

static bool takes_later_register(const Plan *plan, uint32_t i)
{
    return plan->places[i] < PLACE_VECTORS && plan->places[i] > 1 + i;
}

/* Integers keep their order, so in this order none overwrites an argument that has yet to leave its register. */
static void pass_arguments(Stub *s, const Plan *plan)
{
    uint32_t count = plan->method->arg_count;
    for (uint32_t i = 0; i < count; i++)
        if (!takes_later_register(plan, i))
            pass_argument(s, plan, i);
    for (uint32_t i = count; i-- > 0;)
        if (takes_later_register(plan, i))
            pass_argument(s, plan, i);
    if (method_is_static(plan->method)) {
        put_load(s, ARGUMENT(1), FIELD(METHOD, Method, owner));
        put_address(s, ARGUMENT(1), FIELD(ARGUMENT(1), Class, mirror));
    }
    put_address(s, ARGUMENT(0), OF_JNI(environment));
}

/* Returns the branch that is taken if a handle is deleted, an exception is set aside, or the poll is armed. */
static uint32_t check_before_call(Stub *s)
{
    put_load(s, JNI, OF_THREAD(jni));
    put_load_acquire_32(s, FIRST, OF_THREAD(poll));
    put_load(s, SECOND, OF_JNI(locals.at.deleted));
    put_or(s, FIRST, SECOND);
    put_load(s, SECOND, OF_JNI(exception));
    put_or(s, FIRST, SECOND);
    return put_branch(s, FIRST, false);
}

static void open_frame(Stub *s, const Plan *plan)
{
    put_enter(s, ALIGN_UP(plan->record_word * sizeof(Value) + sizeof(NativeFrame), 16));
    put_move(s, METHOD, ARGUMENT(0));
    put_store(s, frame_word(plan->record_word), stub_registers.frame);
    put_store(s, frame_word(plan->record_word + 1), METHOD);
    put_address(s, FIRST, frame_word(plan->record_word));
    put_store(s, OF_THREAD(stack.anchor.native_frame), FIRST);
    put_load(s, OUTER_TOP, OF_JNI(locals.at.top));
}

static void call_function(Stub *s)
{
    put_address(s, FIRST, frame_word(0));
    put_store(s, OF_THREAD(safe_context), FIRST);
    put_load_acquire_32(s, FIRST, FIELD(METHOD, Method, jni_index));
    put_constant(s, SECOND, (uintptr_t)jni_bindings);
    put_load_element(s, FIRST, SECOND, FIRST);
    put_load(s, FIRST, FIELD(FIRST, NativeBinding, function));
    put_store_release_32(s, OF_THREAD(state), THREAD_SAFE);
    put_call(s, FIRST);
}

/* Starts running, as leave_native does. Returns the branch that is taken if jni_end_call has anything to do. */
static uint32_t check_after_call(Stub *s)
{
    put_constant(s, FIRST, (uintptr_t)&native_runtime.needs_fence);
    put_load_acquire_32(s, FIRST, (Place){FIRST, 0});
    put_store_release_32(s, OF_THREAD(state), THREAD_RUNNING);
    put_load_acquire_32(s, SECOND, OF_THREAD(poll));
    put_or(s, FIRST, SECOND);
    put_load(s, SECOND, OF_JNI(exception));
    put_or(s, FIRST, SECOND);
    put_load(s, SECOND, OF_JNI(locals.at.top));
    put_xor(s, SECOND, OUTER_TOP);
    put_or(s, FIRST, SECOND);
    return put_branch(s, FIRST, false);
}

static void convert_result(Stub *s, Kind kind)
{
    if (kind == KIND_REF) {
        uint32_t is_null = put_branch(s, RESULT, true);
        put_load(s, RESULT, (Place){RESULT, 0});
        put_label(s, is_null);
    } else if (kind == KIND_BOOLEAN) {
        put_extend_result(s, KIND_BYTE);
        put_constant(s, FIRST, true);
        put_move_unless_zero(s, RESULT, FIRST);
    } else if (kind_widened(kind) != kind) {
        put_extend_result(s, kind);
    }
}

static void close_frame(Stub *s)
{
    put_constant(s, FIRST, 0);
    put_store(s, OF_THREAD(stack.anchor.native_frame), FIRST);
    put_return(s);
}

static void assemble(Stub *s, const Method *method)
{
    Plan plan = make_plan(method);
    uint32_t cannot_begin = check_before_call(s);
    open_frame(s, &plan);
    pass_arguments(s, &plan);
    call_function(s);
    if (kind_is_floating(method->result_kind))
        put_result_from_vector(s);
    uint32_t has_more_to_do = check_after_call(s);
    convert_result(s, method->result_kind);
    close_frame(s);

    put_label(s, has_more_to_do);
    put_move(s, ARGUMENT(2), RESULT);
    put_move(s, ARGUMENT(1), OUTER_TOP);
    put_move(s, ARGUMENT(0), METHOD);
    put_constant(s, FIRST, (uintptr_t)jni_end_call);
    put_call(s, FIRST);
    close_frame(s);

    put_label(s, cannot_begin);
    put_constant(s, FIRST, (uintptr_t)call_interpreter);
    put_jump(s, FIRST);
}

typedef struct {
    uintptr_t entry;
    uint32_t size_bytes;
} Installed;

void (*jni_stub_observer)(uintptr_t address, uint32_t size_bytes);

RegisterEntry *jni_stub_for(const Method *method)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static VEC(Installed) installed;
    Stub stub = {0};
    assemble(&stub, method);
    uintptr_t entry = 0;
    pthread_mutex_lock(&lock);
    VEC_EACH(other, installed)
        if (other->size_bytes == stub.size_bytes && memcmp((void *)other->entry, stub.bytes, stub.size_bytes) == 0)
            entry = other->entry;
    if (!entry && (entry = code_cache_add_stub(stub.bytes, stub.size_bytes))) {
        VEC_PUSH(NULL, installed, {entry, stub.size_bytes});
        if (jni_stub_observer)
            jni_stub_observer(entry, stub.size_bytes);
    }
    pthread_mutex_unlock(&lock);
    return entry ? (RegisterEntry *)entry : call_interpreter;
}
