/* Bytecode verification (JVMS 4.9, 4.10). */
#ifndef KILN_VERIFY_H
#define KILN_VERIFY_H
#include "vm/base/base.h"

/* May load classes. Returns false with a VerifyError, or the error of that loading, pending. */
bool verify_class(Thread *t, Class *c);
#endif
