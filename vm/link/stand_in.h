/* The verifier lets any object pass for an interface, so a call has to check its receiver (JVMS 6.5), and selection
 * does so for the interface that owns the method. Where the receiver must implement another interface, the call is
 * linked to a *stand-in*: an abstract method that this interface owns but does not list. It is selected, cached and
 * profiled like any other, so the check costs nothing more. */
#ifndef KILN_STAND_IN_H
#define KILN_STAND_IN_H
#include "vm/link/class.h"

typedef struct {
    Method method;
    Method *original; /* what the call resolved to */
    bool is_special;  /* for invokespecial, which calls the original whatever overrides it */
} StandIn;

Method *stand_in_for(Class *interface, Method *original, bool is_special); /* never reaches a safepoint */

const StandIn *method_as_stand_in(const Method *method); /* NULL for any other method */
Method *method_behind(Method *method);                   /* a stand-in's original; any other is its own */
Method *stand_in_only_target(const Method *method);      /* what every proper receiver selects; otherwise NULL */
#endif
