/* A short cut through the JDK's built-in class loaders, whose Java code costs far more for each class than parsing it.
 *
 * The first class of a package from a jar or a module of the JDK image takes the usual way, which defines the Package,
 * checks its seal and makes the ProtectionDomain. For its siblings all of that would come out the same, so the VM
 * defines them itself, at the moment when the loader, holding the lock for the name, asks whether they are loaded. */
#ifndef KILN_CLASS_SHORTCUT_H
#define KILN_CLASS_SHORTCUT_H
#include "vm/link/loader.h"

/* Who is calling ClassLoader.defineClass. */
typedef enum { DEFINER_OTHER, DEFINER_BUILT_IN, DEFINER_OF_FILES /* another of the JDK's loaders */ } Definer;
Definer class_shortcut_find_definer(Thread *t);

/* A built-in loader has defined this class in the usual way. */
void class_shortcut_learn(Thread *t, Class *c, const ClassDefinition *definition);
/* For findLoadedClass. NULL, with nothing pending, means that the loader is to go on as usual. */
Class *class_shortcut_take(Thread *t, Loader *loader, Symbol *name);
#endif
