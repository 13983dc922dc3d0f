/* The VM's copy of the module graph, for access checks and messages. */
#ifndef KILN_MODULE_H
#define KILN_MODULE_H
#include "vm/link/class.h"

struct Module {
    Symbol *name;               /* with dots; NULL if unnamed */
    Symbol *version, *location; /* may be NULL */
    Loader *loader;
    Object *object; /* the pinned java.lang.Module; NULL early in the boot */
    bool is_open, reads_all_unnamed;
    struct ModuleList *reads;
};

/* Makes java.base and the boot loader's unnamed module, both without objects. */
void module_bootstrap(Loader *boot);
Module *module_java_base(void);
bool module_java_base_is_defined(void);
/* Gives a new loader its unnamed module, from ClassLoader.unnamedModule. */
bool module_init_loader(Thread *t, Loader *loader);

/* The named module of this loader that holds the package (with slashes), or NULL. Until java.base is defined, it
 * holds every package of the boot loader. */
Module *module_of_package(Loader *loader, const Symbol *package);
/* Notes that the boot loader has a class of this package, and from where. */
void module_note_boot_package(Symbol *package, const char *location);

/* NULL if `from` may use the public class `to`; otherwise the text of the IllegalAccessError. */
char *module_access_problem(Arena *arena, const Class *from, const Class *to);
#endif
