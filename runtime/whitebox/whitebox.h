/* The VM's side of the Java class kiln.WhiteBox (-XX:+WhiteBoxAPI). */
#ifndef KILN_WHITEBOX_H
#define KILN_WHITEBOX_H
#include "vm/base/base.h"

void whitebox_init(void); /* after events_init */
/* The JNI function of one of its native methods, whichever loader has the class; NULL for any other, or if it is off.
 */
void *whitebox_native(const Method *method);
#endif
