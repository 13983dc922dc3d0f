/* Exports each function and variable of the installed headers, with kiln_ before its name.
 *
 * The launcher makes libjvm.so's symbols global, so under their own names they would take the place of a JNI library's
 * `flags` or `node_new`. An alias cannot name something in another file; an indirect symbol can, and the dynamic linker
 * resolves it only for a library that asks. */
#include "jit/plugin/plugin.h"
#include "jit/plugin/sdk.h"

typedef void Anything(void);

#define AS_EXPORT(name)                             \
    UNUSED static Anything *address_of_##name(void) \
    {                                               \
        return (Anything *)&(name);                 \
    }                                               \
    EXPORTED void kiln_##name(void) __attribute__((ifunc("address_of_" #name)));
FOR_EACH_SDK_SYMBOL(AS_EXPORT)
