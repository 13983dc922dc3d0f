/* The call from a Java frame into a JNI function. */
#include "runtime/jni/binding.h"
#include "runtime/jni/handles.h"
#include "vm/exception/exception.h"

/* Both CPUs pass each integer or pointer in a register or an 8-byte stack slot that the caller owns, so one C
 * prototype serves every signature of at most this many such words, at a tenth of libffi's cost. */
enum { PLAIN_WORDS = 8 };
typedef uint64_t PlainFunction(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

typedef struct {
    void *function;
    ffi_cif *cif;
    Value *words; /* the JNIEnv, the class of a static method, the arguments */
    Value result;
} Call;

static uint32_t word_count(const Method *method)
{
    return 1 + method_is_static(method) + method->arg_count;
}

static bool kind_is_floating(Kind kind)
{
    return kind == KIND_FLOAT || kind == KIND_DOUBLE;
}

static ffi_type *ffi_type_of(Kind kind)
{
    switch (kind_widened(kind)) {
    case KIND_INT: return &ffi_type_sint32;
    case KIND_LONG: return &ffi_type_sint64;
    case KIND_FLOAT: return &ffi_type_float;
    case KIND_DOUBLE: return &ffi_type_double;
    case KIND_VOID: return &ffi_type_void;
    default: return &ffi_type_pointer;
    }
}

ffi_cif *native_call_prepare(const Method *method)
{
    uint32_t count = word_count(method), first_argument = count - method->arg_count;
    bool is_plain = count <= PLAIN_WORDS && !kind_is_floating(method->result_kind);
    for (uint32_t i = 0; i < method->arg_count; i++)
        is_plain &= !kind_is_floating(method->arg_kinds[i]);
    if (is_plain)
        return NULL;

    ffi_cif *cif = checked_calloc(1, sizeof *cif + count * sizeof(ffi_type *));
    ffi_type **types = (ffi_type **)(cif + 1);
    for (uint32_t i = 0; i < count; i++)
        types[i] = ffi_type_of(i < first_argument ? KIND_REF : method->arg_kinds[i - first_argument]);
    CHECK(ffi_prep_cif(cif, FFI_DEFAULT_ABI, count, ffi_type_of(method->result_kind), types) == FFI_OK);
    return cif;
}

static void call_plainly(void *argument)
{
    Call *call = argument;
    const Value *w = call->words;
    call->result.bits = ((PlainFunction *)call->function)(w[0].bits, w[1].bits, w[2].bits, w[3].bits, w[4].bits,
                                                          w[5].bits, w[6].bits, w[7].bits);
}

static void call_by_libffi(void *argument)
{
    Call *call = argument;
    void *addresses[call->cif->nargs];
    for (unsigned i = 0; i < call->cif->nargs; i++)
        addresses[i] = &call->words[i];
    ffi_call(call->cif, FFI_FN(call->function), &call->result, addresses);
}

/* C leaves the upper bits of a narrow result undefined. */
static Value java_result(Value raw, Kind kind)
{
    switch (kind) {
    case KIND_BOOLEAN: return (Value){.bits = (uint8_t)raw.bits != 0};
    case KIND_BYTE:
    case KIND_CHAR:
    case KIND_SHORT: return value_load(&raw, kind);
    case KIND_REF: return (Value){.ref = jni_object((jobject)(uintptr_t)raw.bits)};
    default: return raw;
    }
}

void jni_set_exception_aside(Thread *t)
{
    t->jni->exception = exception_take(t);
}

Value native_call(Thread *t, Method *method, Value *args)
{
    Call call;
    const NativeBinding *binding = binding_of(t, method, &call.function);
    if (UNLIKELY(!binding))
        return (Value){0};

    JniThread *jni = t->jni;
    PoolPosition outer_locals = jni->locals.at;
    uint32_t outer_frame_count = jni->frames.count;
    Object *outer_exception = jni->exception;
    jni->locals.at.deleted = NULL;
    jni->exception = NULL;

    /* Zeroed, or what earlier calls left here would keep objects alive. */
    Value plain_words[PLAIN_WORDS] = {0};
    call.cif = binding->cif;
    call.words = call.cif ? __builtin_alloca(word_count(method) * sizeof(Value)) : plain_words;
    Value *word = call.words;
    word++->bits = (uintptr_t)&jni->environment;
    if (method_is_static(method))
        word++->bits = (uintptr_t)jni_local(t, method->owner->mirror);
    for (uint32_t i = 0; i < method->arg_count; i++)
        word++->bits = method->arg_kinds[i] == KIND_REF ? (uintptr_t)jni_local(t, args[i].ref) : args[i].bits;

    safepoint_run_safe(t, call.cif ? call_by_libffi : call_plainly, &call);

    Value result = {0};
    if (UNLIKELY(jni->exception != NULL))
        throw_object(t, jni->exception);
    else
        result = java_result(call.result, method->result_kind);
    jni->locals.at = outer_locals;
    jni->frames.count = outer_frame_count;
    jni->exception = outer_exception;
    return result;
}
