/* kiln's own accessors for core reflection: classes of java.base that are built into the VM (docs/reflection.md). */
#ifndef KILN_ACCESSORS_H
#define KILN_ACCESSORS_H
#include "vm/base/base.h"

typedef struct {
    const char *name; /* NULL ends the table */
    size_t length;
    const uint8_t *bytes;
} EmbeddedClass;
extern const EmbeddedClass embedded_classes[]; /* made by the build from runtime/reflect/java */

/* substitutes.c. The second is RuntimeHooks.substitute, and defines the classes when a call first needs them. */
[[nodiscard]] bool accessors_load(Thread *t);
Method *accessors_substitute(Thread *t, const Class *caller, Method *callee);

/* accessor_natives.c. The first also settles the flags, and exits if they are wrong. */
void accessor_natives_register(void);
void accessor_natives_bind(Thread *t); /* once the classes are defined */
#endif
