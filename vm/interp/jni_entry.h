/* Compiled code calls most JNI methods with no interpreter frame. The anchor's native frame is then a record that has
 * the Method in place of a return address, and whose caller is the register entry's own record. */
#ifndef KILN_JNI_ENTRY_H
#define KILN_JNI_ENTRY_H
#include "vm/base/layout.h"
#include "vm/link/class.h"

enum { MOST_REGISTER_JNI_ARGUMENTS = 24 };

static inline bool jni_method_has_register_entry(const Method *method)
{
    return method->arg_count <= MOST_REGISTER_JNI_ARGUMENTS && !(method->access & ACC_SYNCHRONIZED);
}

static inline bool is_method_record(uintptr_t return_address)
{
    return return_address - METADATA_BASE < METADATA_END - METADATA_BASE;
}
#endif
