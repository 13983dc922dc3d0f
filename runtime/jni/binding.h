/* Native methods that are implemented through JNI: finding their C functions, and calling them. */
#ifndef KILN_JNI_BINDING_H
#define KILN_JNI_BINDING_H
#include <ffi.h>

#include "vm/base/base.h"

/* Method.jni_index numbers these, because metadata may hold no address of a library. */
typedef struct {
    void *_Atomic function; /* NULL after UnregisterNatives */
    ffi_cif *cif;           /* NULL if a plain C call will do */
} NativeBinding;

/* Binds the method if need be. NULL with UnsatisfiedLinkError pending. */
const NativeBinding *binding_of(Thread *t, Method *method, void **function);

ffi_cif *native_call_prepare(const Method *method);
Value native_call(Thread *t, Method *method, Value *args);

/* The JDK's libraries that the VM opens itself. */
void libraries_init(const char *java_home);
#endif
