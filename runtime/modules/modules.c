/* How java.lang.Module and the boot loader tell the VM about the module graph (vm/link/module.h). */
#include <string.h>

#include "runtime/jni/jni_bridge.h"
#include "vm/exception/exception.h"
#include "vm/link/java_string.h"
#include "vm/link/loader.h"
#include "vm/link/module.h"
#include "vm/link/symbol_hold.h"

#define ILLEGAL_ARGUMENT JAVA_LANG("IllegalArgumentException")

static Object *name_of(Thread *t, const Object *module)
{
    return object_get_ref(module, KNOWN_OFFSET(t, "java/lang/Module", "name"));
}

static Object *class_loader_of(Thread *t, const Object *module)
{
    return object_get_ref(module, KNOWN_OFFSET(t, "java/lang/Module", "loader"));
}

static bool check_module_object(Thread *t, const Object *module, const char *null_message)
{
    if (!module)
        throw_new(t, JAVA_LANG("NullPointerException"), "%s", null_message);
    else if (object_class(module) != known.Module)
        throw_new(t, ILLEGAL_ARGUMENT, "module is not an instance of type java.lang.Module");
    return !exception_pending(t);
}

/* `role` names the argument in messages. */
static Module *defined_module(Thread *t, jobject handle, const char *role)
{
    Object *object = jni_object(handle);
    if (!object) {
        throw_new(t, JAVA_LANG("NullPointerException"), "%s is null", role);
        return NULL;
    }
    if (!check_module_object(t, object, role))
        return NULL;
    Low bound = __atomic_load_n(&OBJECT_FIELD(Low, object, offsets.Module_vmModule), __ATOMIC_ACQUIRE);
    if (bound)
        return FROM_LOW(Module, bound);
    if (name_of(t, object)) {
        throw_new(t, ILLEGAL_ARGUMENT, "%s is not valid", role);
        return NULL;
    }
    /* The unnamed module of a loader that the VM has not met yet. */
    Loader *loader = loader_of(t, class_loader_of(t, object));
    return loader ? loader->unnamed_module : NULL;
}

static bool may_define_package(const Loader *loader, const Symbol *package)
{
    if (strncmp(package->text, "java/", strlen("java/")) != 0 && !symbol_is(package, "java"))
        return true;
    return !loader->object ||
           symbol_is(object_class(loader->object)->name, "jdk/internal/loader/ClassLoaders$PlatformClassLoader");
}

static Symbol **package_symbols(Thread *t, Arena *arena, const Loader *loader, const Array *names, int32_t count)
{
    Symbol **packages = ARENA_NEW(arena, Symbol *, count + 1);
    for (int32_t i = 0; i < count; i++) {
        const Object *name = array_get_ref(names, i);
        if (!name || object_class(name) != known.String) {
            throw_new(t, ILLEGAL_ARGUMENT, "Bad package name");
            return NULL;
        }
        packages[i] = string_to_internal_name(name);
        if (!may_define_package(loader, packages[i])) {
            throw_new(t, ILLEGAL_ARGUMENT, "Class loader (instance of): %s tried to define prohibited package name: %s",
                      class_external_name(arena, object_class(loader->object)), string_text(arena, name));
            return NULL;
        }
    }
    return packages;
}

/* A module that is not in the graph yet. That of java.base exists from the start, as its classes point at it. */
static Module *undefined_module(Thread *t, const Object *object)
{
    const Object *name_string = name_of(t, object);
    if (!name_string) {
        throw_new(t, ILLEGAL_ARGUMENT, "Module name cannot be null");
        return NULL;
    }
    Symbol *name = string_to_symbol(name_string);
    Loader *loader = loader_of(t, class_loader_of(t, object));
    if (!loader)
        return NULL;
    if (name != module_java_base()->name) {
        Module *module = LOADER_NEW(loader, Module);
        *module = (Module){.name = name, .loader = loader};
        return module;
    }
    if (loader != boot_loader)
        throw_new(t, ILLEGAL_ARGUMENT, "Class loader must be the boot class loader");
    else if (module_java_base_is_defined())
        throw_new(t, JAVA_LANG("InternalError"), "Module java.base is already defined");
    return exception_pending(t) ? NULL : module_java_base();
}

JVM_ENTRY void JVM_DefineModule(JNIEnv *env, jobject handle, jboolean is_open, jstring version, jstring location,
                                jobjectArray package_names)
{
    ENTER_VM(env);
    SCOPED_ARENA(arena);
    HOLD_SYMBOLS; /* for the packages' symbols */
    Object *object = jni_object(handle);
    Module *module = check_module_object(t, object, "Null module object") ? undefined_module(t, object) : NULL;
    if (!module)
        return;
    const Array *names = (Array *)jni_object(package_names);
    int32_t count = names ? names->length : 0;
    Symbol **packages = package_symbols(t, &arena, module->loader, names, count);
    if (!packages || !loader_keep(t, module->loader, object))
        return;

    module->is_open = is_open;
    module->version = jni_object(version) ? string_to_symbol(jni_object(version)) : NULL;
    module->location = jni_object(location) ? string_to_symbol(jni_object(location)) : NULL;
    module->object = object; /* another thread may define a class in it as soon as it has its packages */
    const char *problem = module_define(&arena, module, packages, (uint32_t)count);
    if (problem) {
        throw_new(t, JAVA_LANG("IllegalStateException"), "%s", problem);
        return;
    }
    module_bind(module, object);
    if (module == module_java_base())
        mirror_patch_java_base(object);
}

JVM_ENTRY void JVM_SetBootLoaderUnnamedModule(JNIEnv *env, jobject handle)
{
    ENTER_VM(env);
    Object *object = jni_object(handle);
    if (!check_module_object(t, object, "Null module object"))
        return;
    if (name_of(t, object))
        throw_new(t, ILLEGAL_ARGUMENT, "boot loader's unnamed module's java.lang.Module has a name");
    else if (class_loader_of(t, object))
        throw_new(t, ILLEGAL_ARGUMENT, "Class loader must be the boot class loader");
    else if (loader_keep(t, boot_loader, object))
        module_bind(boot_loader->unnamed_module, object);
}

JVM_ENTRY void JVM_AddReadsModule(JNIEnv *env, jobject from_handle, jobject to_handle)
{
    ENTER_VM(env);
    Module *from = defined_module(t, from_handle, "from_module");
    Module *to = from && jni_object(to_handle) ? defined_module(t, to_handle, "to_module") : NULL;
    if (from && !exception_pending(t) && from->name && from != to)
        module_add_reads(from, to);
}

static void add_exports(JNIEnv *env, jobject from_handle, jstring package_name, ExportScope scope, jobject to_handle)
{
    ENTER_VM(env);
    if (!jni_object(package_name)) {
        throw_new(t, JAVA_LANG("NullPointerException"), "package is null");
        return;
    }
    Module *from = defined_module(t, from_handle, "from_module");
    Module *to = from && scope == EXPORT_TO_MODULE ? defined_module(t, to_handle, "to_module") : NULL;
    if (!from || exception_pending(t) || !from->name || from->is_open)
        return;
    const Symbol *package = string_to_internal_name(jni_object(package_name));
    if (module_add_exports(from, package, scope, to))
        return;
    const Module *owner = module_of_package(from->loader, package);
    if (owner)
        throw_new(t, ILLEGAL_ARGUMENT, "Package: %s found in module %s, not in from_module: %s", package->text,
                  owner->name->text, from->name->text);
    else
        throw_new(t, ILLEGAL_ARGUMENT, "Package %s not found in from_module %s", package->text, from->name->text);
}

JVM_ENTRY void JVM_AddModuleExports(JNIEnv *env, jobject from, jstring package, jobject to)
{
    add_exports(env, from, package, EXPORT_TO_MODULE, to);
}

JVM_ENTRY void JVM_AddModuleExportsToAll(JNIEnv *env, jobject from, jstring package)
{
    add_exports(env, from, package, EXPORT_TO_ALL, NULL);
}

JVM_ENTRY void JVM_AddModuleExportsToAllUnnamed(JNIEnv *env, jobject from, jstring package)
{
    add_exports(env, from, package, EXPORT_TO_ALL_UNNAMED, NULL);
}

JVM_ENTRY jstring JVM_GetSystemPackage(JNIEnv *env, jstring package)
{
    ENTER_VM(env);
    const Symbol *location = module_boot_package_location(string_to_symbol(jni_object(package)));
    return location ? jni_local(t, string_new(t, location->text)) : NULL;
}

JVM_ENTRY jobjectArray JVM_GetSystemPackages(JNIEnv *env)
{
    ENTER_VM(env);
    SCOPED_ARENA(arena);
    uint32_t count;
    const Symbol **packages = module_boot_packages(&arena, &count);
    Class *array_class = class_array_of(t, known.String);
    Array *names = array_class ? array_new(t, array_class, (int32_t)count) : NULL;
    for (int32_t i = 0; names && i < names->length; i++) {
        Object *name = string_new(t, packages[i]->text);
        if (!name)
            return NULL;
        array_set_ref(names, i, name);
    }
    return jni_local(t, names);
}
