/* Calls from C to a method handle, through a libffi closure. */
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/foreign/call_shape.h"
#include "runtime/foreign/foreign.h"
#include "runtime/jni/functions.h"
#include "vm/exception/exception.h"
#include "vm/interp/call.h"
#include "vm/link/dynamic.h"

#define CALL_REGS FOREIGN_ABI("UpcallLinker$CallRegs")

typedef struct {
    void *entry; /* what C calls */
    ffi_closure *closure;
    jobject handle;
    CallShape shape;
} Upcall;

static void *upcalls_by_entry;
static pthread_mutex_t upcalls_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t detach_key;

static int compare_entries(const void *a, const void *b)
{
    uintptr_t first = (uintptr_t)((const Upcall *)a)->entry, second = (uintptr_t)((const Upcall *)b)->entry;
    return (first > second) - (first < second);
}

static void detach(UNUSED void *unused)
{
    jni_java_vm->DetachCurrentThread(&jni_java_vm);
}

static void create_detach_key(void)
{
    CHECK(pthread_key_create(&detach_key, detach) == 0);
}

/* A thread that the VM does not know becomes a daemon until it ends. */
static Thread *calling_thread(void)
{
    if (LIKELY(thread_current() != NULL))
        return thread_current();
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_detach_key);
    void *env;
    if (jni_java_vm->AttachCurrentThreadAsDaemon(&jni_java_vm, &env, NULL) != JNI_OK)
        exit_with_error("cannot attach the thread of an upcall");
    pthread_setspecific(detach_key, env);
    return thread_current();
}

static Value invoke_handle(Thread *t, const Upcall *upcall, const uint64_t *words)
{
    const CallShape *shape = &upcall->shape;
    Value args[1 + shape->move_count];
    memset(args, 0, sizeof args);
    args[0].ref = jni_object(upcall->handle);
    for (uint32_t i = 0; i < shape->move_count; i++)
        memcpy(&args[1 + i], (const char *)words + shape->moves[i].offset_bytes, shape->moves[i].size_bytes);

    const Object *form = object_get_ref(args[0].ref, offsets.MethodHandle_form);
    const Object *member = object_get_ref(form, offsets.LambdaForm_vmentry);
    Value result = java_call(t, dynamic_resolved_method(object_get_ref(member, offsets.MemberName_method)), args);
    /* The library ends the VM on what the target throws; this is what it could not catch, such as a full stack. */
    if (UNLIKELY(exception_pending(t))) {
        exception_print_raw(exception_take(t));
        exit_with_error("an upcall cannot pass an exception on to its C caller");
    }
    return result;
}

static void call_java(ffi_cif *cif, void *result, void **arguments, void *context)
{
    const Upcall *upcall = context;
    const CallShape *shape = &upcall->shape;
    /* Copies, because the target may close the stub's arena. */
    uint32_t result_count = shape->result_count;
    uint8_t buffer_words[MAX_RESULTS];
    memcpy(buffer_words, shape->buffer_words, sizeof buffer_words);

    uint64_t words[call_shape_word_count(shape)], return_buffer[RETURN_BUFFER_WORDS] = {0};
    words[WORD_RETURN_BUFFER] = (uintptr_t)return_buffer;
    words[WORD_RESULT_ADDRESS] = (uintptr_t)result;
    for (unsigned i = 0; i < cif->nargs; i++)
        words[WORD_FIRST_ARGUMENT + i] = *(const uint64_t *)arguments[i];

    ENTER_VM_AS(calling_thread());
    uint64_t single = invoke_handle(t, upcall, words).bits;
    for (uint32_t i = 0; i < result_count; i++)
        ((uint64_t *)result)[i] = result_count == 1 ? single : return_buffer[buffer_words[i]];
}

/* (MethodHandle, ABIDescriptor, CallRegs, needsReturnBuffer, returnBufferSize); 0 becomes an OutOfMemoryError. */
Value upcall_make(Thread *t, Value *args)
{
    void *entry;
    ffi_closure *closure = ffi_closure_alloc(sizeof *closure, &entry);
    if (!closure)
        return NO_VALUE;
    Upcall *upcall = checked_calloc(1, sizeof *upcall);
    *upcall = (Upcall){.entry = entry, .closure = closure, .handle = jni_global_new(args[0].ref)};
    const Object *places = args[2].ref;
    call_shape_init(t, &upcall->shape, (const Array *)object_get_ref(places, KNOWN_OFFSET(t, CALL_REGS, "argRegs")),
                    (const Array *)object_get_ref(places, KNOWN_OFFSET(t, CALL_REGS, "retRegs")));
    CHECK(ffi_prep_closure_loc(closure, &upcall->shape.cif, call_java, upcall, entry) == FFI_OK);

    pthread_mutex_lock(&upcalls_lock);
    CHECK(tsearch(upcall, &upcalls_by_entry, compare_entries));
    pthread_mutex_unlock(&upcalls_lock);
    return (Value){.bits = (uintptr_t)entry};
}

Value upcall_free(UNUSED Thread *t, Value *args)
{
    const Upcall key = {.entry = (void *)args[0].bits};
    pthread_mutex_lock(&upcalls_lock);
    Upcall **found = tfind(&key, &upcalls_by_entry, compare_entries), *upcall = found ? *found : NULL;
    tdelete(&key, &upcalls_by_entry, compare_entries);
    pthread_mutex_unlock(&upcalls_lock);
    if (!upcall)
        return INT_VALUE(false);
    ffi_closure_free(upcall->closure);
    jni_global_delete(upcall->handle);
    call_shape_free(&upcall->shape);
    free(upcall);
    return INT_VALUE(true);
}
