/* java.lang.invoke's MemberName and ResolvedMethodName, through which Java code refers to the VM's members. */
#ifndef KILN_MEMBER_NAME_H
#define KILN_MEMBER_NAME_H
#include "vm/base/base.h"

/* NULL with an exception pending. dynamic_resolved_method (vm/link/dynamic.h) is the way back. */
Object *resolved_method_name_new(Thread *t, Method *method);

void member_name_natives_register(void);
#endif
