/* Native methods that are implemented through JNI: finding their C functions, and how to call them. */
#ifndef KILN_JNI_BINDING_H
#define KILN_JNI_BINDING_H
#include "runtime/foreign/c_call.h"
#include "vm/base/hooks.h"
#include "vm/interp/jni_entry.h"
#include "vm/interp/low.h"

/* The values of a binding's shape, in which a reference is its handle. They are numbered so that the thread's
 * overflow_args can serve, with the arguments that are there already left in place. */
enum {
    VALUE_ENVIRONMENT = MOST_REGISTER_JNI_ARGUMENTS - REGISTER_ARGUMENTS,
    VALUE_CLASS,
    VALUE_FIRST_ARGUMENT,
};

static inline uint32_t value_of_argument(uint32_t index)
{
    if (index < REGISTER_ARGUMENTS)
        return VALUE_FIRST_ARGUMENT + index;
    return index < MOST_REGISTER_JNI_ARGUMENTS ? index - REGISTER_ARGUMENTS : VALUE_FIRST_ARGUMENT + index;
}

typedef struct {
    void *_Atomic function; /* never NULL again, since a call may be on its way to it */
    _Atomic bool is_bound;  /* not after UnregisterNatives */
    bool converts_result;
    bool has_references;
    uint64_t
        reference_masks[MOST_REGISTER_JNI_ARGUMENTS]; /* by argument, without the receiver: all ones for a reference */
    CShape shape;
} NativeBinding;

/* By Method.jni_index, because metadata may hold no address of a library. It never moves, so readers take no lock. */
extern NativeBinding **jni_bindings;

static inline NativeBinding *binding_of(const Method *method)
{
    uint32_t index = atomic_load_explicit(&method->jni_index, memory_order_acquire);
    return jni_bindings[index];
}

bool jni_bind(Thread *t, Method *method); /* RuntimeHooks.bind_jni */

/* The entries of a bound method. These and jni_bindings are in libkiln-low.so. */
Handler op_call_out_jni;
RegisterEntry op_call_out_jni_registers; /* gives way to one that suits the signature */

/* The JDK's libraries that the VM opens itself. */
void libraries_init(const char *java_home);
#endif
