/* Methods that the VM implements in C, with no JNI transition: the thread keeps running, `args` are the slots of the
 * method's frame (the receiver first), and references are plain pointers. One takes precedence over a JNI binding and
 * over the method's own bytecode. */
#ifndef KILN_VM_NATIVE_H
#define KILN_VM_NATIVE_H
#include "vm/base/base.h"

enum { MAX_INDEXED_METHODS = 1024 };

/* Numbers methods of boot classes from 1, by their names. Each method is looked up at its first call. */
typedef struct {
    struct {
        const char *class_name, *name, *descriptor;
        uint16_t next_in_bucket;
    } rows[MAX_INDEXED_METHODS];
    uint16_t buckets[MAX_INDEXED_METHODS], last_number;
} MethodIndex;

uint32_t method_index_add(MethodIndex *index, const char *class_name, const char *name, const char *descriptor);
uint32_t method_index_find(const MethodIndex *index, const Method *method); /* 0 if it is not there */

typedef Value VmNative(Thread *t, Value *args);

typedef struct {
    const char *class_name; /* of a boot class, with slashes */
    const char *name;
    const char *descriptor; /* NULL matches any */
    VmNative *function;
} VmNativeEntry;

/* Before the methods are first called. The table must outlive the VM. */
void vm_native_register(const VmNativeEntry *entries, size_t count);
/* The number of the method's VmNative, or 0 if it has none. */
uint32_t vm_native_find(const Method *method);
#endif
