/* Bytecode verification (JVMS 4.9, 4.10). */
#ifndef KILN_VERIFY_H
#define KILN_VERIFY_H
#include "vm/base/base.h"

/* May load classes. Returns false with a VerifyError, a ClassFormatError or the error of that loading pending. */
bool verify_class(Thread *t, Class *c);

/* How either verifier loads a class that `user` names; it may learn of other classes in no other way. */
Class *verify_load(Thread *t, Class *user, Symbol *name);

/* Verification by type inference (JVMS 4.10.2), for class files without stack maps. The runtime supplies it. */
extern bool (*verify_by_inference)(Thread *t, Class *c);
#endif
