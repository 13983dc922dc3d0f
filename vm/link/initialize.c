/* Linking and initialisation (JVMS 5.4, 5.5). */
#include "vm/classfile/attributes.h"
#include "vm/interp/call.h"
#include "vm/link/dispatch.h"
#include "vm/link/internal.h"
#include "vm/link/java_string.h"
#include "vm/link/known.h"
#include "vm/link/resolve.h"
#include "vm/verify/verify.h"

/* Guards every change of state after linking. It is never held while Java code runs, so one serves all classes. */
static VmMutex state_lock = VM_MUTEX_INITIALIZER;

bool class_link(Thread *t, Class *c)
{
    if (atomic_load_explicit(&c->state, memory_order_acquire) != CLASS_LOADED)
        return true;
    if (c->super && !class_link(t, c->super))
        return false;
    for (uint32_t i = 0; i < c->interface_count; i++)
        if (!class_link(t, c->interfaces[i]))
            return false;
    /* Both steps may be repeated, so threads that race need no lock. */
    if ((loader_needs_verification(c->loader) && !verify_class(t, c)) || !constraints_bind_overriders(t, c))
        return false;
    ClassState loaded = CLASS_LOADED;
    atomic_compare_exchange_strong(&c->state, &loaded, CLASS_LINKED);
    return true;
}

static bool initialize_supertypes(Thread *t, const Class *c)
{
    if (class_is_interface(c))
        return true;
    if (c->super && !class_initialize(t, c->super))
        return false;
    for (uint32_t i = 0; i < c->all_interface_count; i++)
        if (c->all_interfaces[i]->flags & CLASS_DECLARES_DEFAULTS && !class_initialize(t, c->all_interfaces[i]))
            return false;
    return true;
}

static bool set_constant_values(Thread *t, Class *c)
{
    for (const Field *field = c->fields; field < c->fields + c->field_count; field++) {
        Bytes constant = attribute_get(field->attributes, ATTRIBUTE_ConstantValue);
        if (!constant.data)
            continue;
        Value value;
        if (!resolve_constant(t, c, read_u2(constant.data), &value))
            return false;
        value_store((char *)c->mirror + field->offset, field->kind, value);
    }
    return true;
}

/* What later uses of the class get as their cause: the failure in words, with its stack trace. It does not hold on to
 * the exception, which might keep much else alive. */
static void record_failure(Thread *t, Class *c, const Object *failure)
{
    SCOPED_ARENA(arena);
    const Object *message = object_get_ref(failure, offsets.Throwable_detailMessage);
    const Object *thread_name =
        t->current_thread ? object_get_ref(t->current_thread, KNOWN_OFFSET(t, "java/lang/Thread", "name")) : NULL;
    throw_new(t, JAVA_LANG("ExceptionInInitializerError"), "Exception %s%s%s [in thread \"%s\"]",
              class_external_name(&arena, object_class(failure)), message ? ": " : "",
              message ? string_text(&arena, message) : "", thread_name ? string_text(&arena, thread_name) : "");
    Object *record = exception_take(t);
    if (object_class(record)->name != SYM(JAVA_LANG("ExceptionInInitializerError")))
        return;
    object_set_ref(record, offsets.Throwable_backtrace, object_get_ref(failure, offsets.Throwable_backtrace));
    object_set_ref(record, offsets.Throwable_vmLoaders, object_get_ref(failure, offsets.Throwable_vmLoaders));
    OBJECT_FIELD(int32_t, record, offsets.Throwable_depth) = OBJECT_FIELD(int32_t, failure, offsets.Throwable_depth);
    if (loader_keep(t, c->keeper, record))
        c->initialization_error = record;
    else
        exception_take(t);
}

static void throw_from_initializer(Thread *t, Object *failure)
{
    if (!class_is_subtype(object_class(failure), known.Error))
        failure = java_construct(
            t, KNOWN_METHOD(t, JAVA_LANG("ExceptionInInitializerError"), "<init>", "(Ljava/lang/Throwable;)V"),
            ARGS(REF_VALUE(failure)));
    if (failure)
        throw_object(t, failure);
}

static void throw_erroneous(Thread *t, const Class *c)
{
    SCOPED_ARENA(arena);
    if (c->initialization_error)
        throw_object(t, c->initialization_error);
    (c->initialization_error ? throw_caused : throw_new)(
        t, JAVA_LANG("NoClassDefFoundError"), "Could not initialize class %s", class_external_name(&arena, c));
}

/* Waits for any other thread's attempt, and returns the state it found. If that is LINKED, the job is now ours. */
static ClassState claim(Thread *t, Class *c)
{
    vm_mutex_lock(t, &state_lock);
    while (c->state == CLASS_INITIALIZING && c->initializer_id != t->id)
        vm_mutex_wait(t, &state_lock);
    ClassState found = c->state;
    if (found == CLASS_LINKED) {
        c->initializer_id = t->id;
        c->state = CLASS_INITIALIZING;
    }
    vm_mutex_unlock(&state_lock);
    return found;
}

static void finish(Thread *t, Class *c, ClassState state)
{
    vm_mutex_lock(t, &state_lock);
    c->state = state;
    c->initializer_id = 0;
    vm_mutex_notify_all(&state_lock);
    vm_mutex_unlock(&state_lock);
}

bool class_initialize(Thread *t, Class *c)
{
    if (LIKELY(class_is_initialized(c)) || (c->state == CLASS_INITIALIZING && c->initializer_id == t->id))
        return true;
    if (!class_link(t, c))
        return false;
    ClassState found = claim(t, c);
    if (found == CLASS_ERRONEOUS)
        throw_erroneous(t, c);
    if (found != CLASS_LINKED)
        return found != CLASS_ERRONEOUS;

    Method *initializer = class_declared_method(c, SYM("<clinit>"), SYM("()V"));
    if (set_constant_values(t, c) && initialize_supertypes(t, c) && initializer)
        java_call(t, initializer, NULL);
    Object *failure = exception_take(t);
    if (failure)
        record_failure(t, c, failure);
    finish(t, c, failure ? CLASS_ERRONEOUS : CLASS_INITIALIZED);
    if (failure)
        throw_from_initializer(t, failure);
    return !failure;
}
