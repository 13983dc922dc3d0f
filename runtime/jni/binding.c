#include "runtime/jni/binding.h"

#include <ctype.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/jni/functions.h"
#include "runtime/whitebox/whitebox.h"
#include "vm/exception/exception.h"
#include "vm/interp/call.h"
#include "vm/link/java_string.h"
#include "vm/link/loader.h"

static VEC(const Method *) bound_methods; /* by jni_index - 1; NULL where that is free */
static VEC(uint32_t) free_indices;
static pthread_mutex_t bindings_lock = PTHREAD_MUTEX_INITIALIZER;

static NativeBinding *binding_new(const Method *method)
{
    NativeBinding *binding = checked_calloc(1, sizeof *binding + c_shape_extra_bytes(method->arg_count));
    CShape *shape = &binding->shape;
    CPlaces taken = {0};
    c_shape_set_result(shape, kind_is_floating(method->result_kind) ? RESULT_VECTORS : RESULT_INTEGERS);
    c_shape_put(shape, c_next_place(&taken, false), VALUE_ENVIRONMENT);
    if (method_is_static(method))
        c_shape_put(shape, c_next_place(&taken, false), VALUE_CLASS);
    for (uint32_t i = 0; i < method->arg_count; i++)
        c_shape_put(shape, c_next_place(&taken, kind_is_floating(method->arg_kinds[i])), VALUE_FIRST_ARGUMENT + i);
    return binding;
}

/* An unloaded method's memory is zeroed and reused, but stays readable. So it has lost its index, or by rare chance
 * keeps its binding a while longer. */
__attribute__((no_sanitize("address"))) static void free_unloaded_bindings(void)
{
    for (uint32_t index = 1; index <= bound_methods.count; index++) {
        const Method **method = &bound_methods.items[index - 1];
        if (*method && (*method)->jni_index != index) {
            *method = NULL;
            free(jni_bindings[index]);
            VEC_PUSH(NULL, free_indices, index);
        }
    }
}

static uint32_t take_index(const Method *method)
{
    static uint32_t taken_since_sweep;
    if (!free_indices.count && class_unloaded_count() && ++taken_since_sweep > bound_methods.count / 4) {
        free_unloaded_bindings();
        taken_since_sweep = 0;
    }
    if (!free_indices.count) {
        VEC_PUSH(NULL, bound_methods, method);
        return bound_methods.count;
    }
    uint32_t index = VEC_POP(free_indices);
    bound_methods.items[index - 1] = method;
    return index;
}

static void add_binding(Method *method)
{
    enum { MOST_BINDINGS = 1 << 21 }; /* only the pages in use take memory */
    uint32_t index = take_index(method);
    if (index == MOST_BINDINGS)
        exit_with_error("more than %u native methods are bound", index);
    if (!jni_bindings)
        jni_bindings = checked_calloc(MOST_BINDINGS, sizeof(NativeBinding *));
    jni_bindings[index] = binding_new(method);
    method->jni_index = index;
}

/* NULL unbinds it. */
static void set_function(Method *method, void *function)
{
    pthread_mutex_lock(&bindings_lock);
    if (!method->jni_index)
        add_binding(method);
    if (function)
        binding_of(method)->function = function;
    else
        method_use_interpreter(method);
    binding_of(method)->is_bound = function != NULL;
    pthread_mutex_unlock(&bindings_lock);
}

/* JNI specification, "Resolving Native Method Names". NULL for a name that would read as an escape of another. */
static char *mangle(Arena *arena, const char *text, size_t length)
{
    char *mangled = arena_alloc(arena, length * 6 + 1), *out = mangled;
    for (const uint8_t *in = (const uint8_t *)text, *end = in + length; in < end;) {
        bool starts_part = out == mangled || in[-1] == '/';
        unsigned unit = *in++;
        if (unit >= 0xe0) {
            unit = (unit & 0x0f) << 12 | (in[0] & 0x3fU) << 6 | (in[1] & 0x3fU);
            in += 2;
        } else if (unit >= 0xc0) {
            unit = (unit & 0x1f) << 6 | (*in++ & 0x3fU);
        }
        if (starts_part && unit >= '0' && unit <= '3')
            return NULL;
        if (unit < 0x80 && isalnum((int)unit))
            *out++ = (char)unit;
        else if (unit == '/')
            *out++ = '_';
        else if (unit == '_' || unit == ';' || unit == '[')
            out = stpcpy(out, unit == '_' ? "_1" : unit == ';' ? "_2" : "_3");
        else
            out += snprintf(out, sizeof "_0ffff", "_0%04x", unit & 0xffff);
    }
    return mangled;
}

static void *find_in_loader(Thread *t, const Method *method, const char *symbol_name)
{
    Object *entry_name = string_new(t, symbol_name);
    Object *java_name = entry_name ? string_new(t, method->name->text) : NULL;
    if (!java_name)
        return NULL;
    Method *find = KNOWN_METHOD(t, "java/lang/ClassLoader", "findNative",
                                "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J");
    Value address = java_call_static(t, find,
                                     ARGS(REF_VALUE(method->owner->loader->object), REF_VALUE(method->owner->mirror),
                                          REF_VALUE(entry_name), REF_VALUE(java_name)));
    return exception_pending(t) ? NULL : (void *)(uintptr_t)address.j;
}

static void *find_function(Thread *t, const Method *method)
{
    SCOPED_ARENA(arena);
    const char *parameters = method->descriptor->text + 1;
    const char *owner = mangle(&arena, method->owner->name->text, method->owner->name->length);
    const char *name = mangle(&arena, method->name->text, method->name->length);
    const char *signature = mangle(&arena, parameters, descriptor_result(method->descriptor->text) - 1 - parameters);
    if (!owner || !name)
        return NULL;
    const char *names[] = {arena_printf(&arena, "Java_%s_%s", owner, name),
                           signature ? arena_printf(&arena, "Java_%s_%s__%s", owner, name, signature) : NULL};
    size_t count = signature ? 2 : 1;

    /* Both names are tried in libjava first: early in the boot, the class loaders cannot be asked. */
    void *function = whitebox_native(method);
    for (size_t i = 0; i < count && !function && method->owner->loader == boot_loader; i++)
        function = libjava_symbol(names[i]);
    for (size_t i = 0; i < count && !function && !exception_pending(t); i++)
        function = find_in_loader(t, method, names[i]);
    return function;
}

bool jni_bind(Thread *t, Method *method)
{
    if (method->jni_index && binding_of(method)->is_bound)
        return true;
    void *function = find_function(t, method);
    if (function) {
        set_function(method, function);
    } else if (!exception_pending(t)) {
        SCOPED_ARENA(arena);
        throw_new(t, JAVA_LANG("UnsatisfiedLinkError"), "'%s'", method_external_name(&arena, method));
    }
    return function != NULL;
}

static jint jni_RegisterNatives(JNIEnv *env, jclass owner, const JNINativeMethod *natives, jint count)
{
    ENTER_VM(env);
    Class *c = jni_class(owner);
    for (const JNINativeMethod *native = natives; native < natives + count; native++) {
        Method *method =
            class_lookup_method(c, symbol_of_transient(native->name), symbol_of_transient(native->signature));
        if (!method || !(method->access & ACC_NATIVE)) {
            SCOPED_ARENA(arena);
            if (method)
                throw_new(t, JAVA_LANG("NoSuchMethodError"), "Method '%s' is not declared as native",
                          method_external_name(&arena, method));
            else
                throw_new(t, JAVA_LANG("NoSuchMethodError"), "Method %s.%s%s not found", class_external_name(&arena, c),
                          native->name, native->signature);
            return JNI_ERR;
        }
        set_function(method, native->fnPtr);
    }
    return JNI_OK;
}

static jint jni_UnregisterNatives(JNIEnv *env, jclass owner)
{
    ENTER_VM(env);
    const Class *c = jni_class(owner);
    for (uint32_t i = 0; i < c->method_count; i++)
        if (c->methods[i].jni_index)
            set_function(&c->methods[i], NULL);
    return JNI_OK;
}

void jni_add_binding_functions(JniTable *table)
{
    JNI_ADD(RegisterNatives)
    JNI_ADD(UnregisterNatives)
}
