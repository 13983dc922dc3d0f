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
void module_init_loader(Thread *t, Loader *loader);
/* Drops the edges of this loader's modules whose either end is unloaded. The world is stopped. */
void module_forget_unloaded(Loader *loader);

/* The named module of this loader that holds the package (with slashes), or NULL. Until java.base is defined, it
 * holds every package of the boot loader. */
Module *module_of_package(Loader *loader, const Symbol *package);
/* The module of a class that this loader is defining. No named module may take the package afterwards. */
Module *module_claim_package(Loader *loader, Symbol *package);
/* Notes that the boot loader has a class of this package, and from where. */
void module_note_boot_package(Symbol *package, const char *location);

/* NULL if `from` may use the public class `to`; otherwise the text of the IllegalAccessError. */
char *module_access_problem(Arena *arena, const Class *from, const Class *to);

/* Ties a module to its java.lang.Module, which the caller keeps alive. */
void module_bind(Module *module, Object *object);
/* Adds a named module and its packages to `module->loader`, all or nothing. Returns NULL, or the text of the
 * IllegalStateException. */
char *module_define(Arena *arena, Module *module, Symbol *const *packages, uint32_t package_count);
void module_add_reads(Module *from, Module *to); /* a NULL `to` means every unnamed module */

typedef enum { EXPORT_TO_MODULE, EXPORT_TO_ALL_UNNAMED, EXPORT_TO_ALL } ExportScope;
/* False if the package is not in `from`. Only EXPORT_TO_MODULE reads `to`. */
bool module_add_exports(Module *from, const Symbol *package, ExportScope scope, Module *to);

/* Where the boot loader has loaded classes of this package from; NULL if it has loaded none. */
const Symbol *module_boot_package_location(const Symbol *package);
const Symbol **module_boot_packages(Arena *arena, uint32_t *count); /* those that have a location */
#endif
