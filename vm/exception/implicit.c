/* Running a constructor from C and formatting a message take several times as long as walking a short stack. So after
 * the first of a kind, an exception is a copy of the thread's model, with a trace of its own. */
#include "vm/exception/implicit.h"

#include <string.h>

#include "vm/exception/backtrace.h"
#include "vm/exception/exception.h"
#include "vm/link/dispatch.h"
#include "vm/link/java_string.h"
#include "vm/link/known.h"

#define UNREPEATABLE UINT64_MAX /* subjects that match nothing, not even themselves */

/* The message is valid until the arena goes, or the next is made. */
typedef const char *Describer(Arena *arena, uint32_t first, uint32_t second);

static Object *copy_of(Thread *t, const Object *exception)
{
    Class *c = object_class(exception);
    Object *copy = object_new(t, c);
    if (copy) {
        memcpy(copy + 1, exception + 1, c->instance_bytes - sizeof(Object)); /* it is young, and needs no cards */
        object_set_ref(copy, offsets.Throwable_cause, copy);                 /* which means "not set yet" */
    }
    return copy;
}

static void keep_as_model(Thread *t, ExceptionModel *model, uint64_t subjects)
{
    Object *exception = exception_take(t), *copy = copy_of(t, exception);
    if (copy) { /* a trace would keep classes loaded */
        object_set_ref(copy, offsets.Throwable_backtrace, NULL);
        object_set_ref(copy, offsets.Throwable_vmLoaders, NULL);
        *model = (ExceptionModel){copy, subjects};
    }
    throw_object(t, exception);
}

static void throw_implicit(Thread *t, ImplicitKind kind, const char *class_name, Describer *describe, uint32_t first,
                           uint32_t second, bool is_repeatable)
{
    SCOPED_ARENA(arena);
    ExceptionModel *model = &t->exception_models[kind];
    uint64_t subjects = is_repeatable ? (uint64_t)first << 32 | second : UNREPEATABLE;
    if (!model->exception) {
        throw_new(t, class_name, describe ? "%s" : NULL, describe ? describe(&arena, first, second) : NULL);
        if (t->current_thread && exception_pending_is(t, class_name))
            keep_as_model(t, model, subjects);
        /* The constructor may have used up a notice that the caller's frame needs too (jit/deopt/exit_handler.c). */
        if (t->stack.anchor.native_frame)
            atomic_fetch_or(&t->poll, POLL_INVALIDATED);
        return;
    }
    exception_take(t);
    if (describe && (subjects != model->subjects || subjects == UNREPEATABLE)) {
        Object *message = string_new(t, describe(&arena, first, second));
        if (!message)
            return;
        object_set_ref(model->exception, offsets.Throwable_detailMessage, message);
        model->subjects = subjects;
    }
    Object *exception = copy_of(t, model->exception);
    if (exception) {
        backtrace_fill(t, exception);
        throw_object(t, exception);
    }
}

/* A class that is unloaded leaves its address to another. */
static bool is_permanent(const Class *c)
{
    return !(c->flags & CLASS_UNLOADABLE);
}

void throw_null_pointer(Thread *t)
{
    throw_implicit(t, IMPLICIT_NULL_POINTER, JAVA_LANG("NullPointerException"), NULL, 0, 0, true);
}

static const char *describe_division(UNUSED Arena *arena, UNUSED uint32_t first, UNUSED uint32_t second)
{
    return "/ by zero";
}

void throw_division_by_zero(Thread *t)
{
    throw_implicit(t, IMPLICIT_DIVISION, JAVA_LANG("ArithmeticException"), describe_division, 0, 0, true);
}

static char *put_number(char *end, int32_t number)
{
    char digits[sizeof "2147483648"], *first = digits + sizeof digits;
    for (uint32_t rest = number < 0 ? -(uint32_t)number : (uint32_t)number; rest || first == digits + sizeof digits;
         rest /= 10)
        *--first = (char)('0' + rest % 10);
    if (number < 0)
        *end++ = '-';
    while (first < digits + sizeof digits)
        *end++ = *first++;
    return end;
}

/* The index is seldom the same twice, and printf or malloc would take longer than all the rest. */
static const char *describe_index(UNUSED Arena *arena, uint32_t index, uint32_t length)
{
    static _Thread_local char text[sizeof "Index -2147483648 out of bounds for length 2147483647"];
    char *end = put_number(stpcpy(text, "Index "), (int32_t)index);
    *put_number(stpcpy(end, " out of bounds for length "), (int32_t)length) = '\0';
    return text;
}

void throw_array_index(Thread *t, int32_t index, int32_t length)
{
    throw_implicit(t, IMPLICIT_ARRAY_INDEX, JAVA_LANG("ArrayIndexOutOfBoundsException"), describe_index,
                   (uint32_t)index, (uint32_t)length, true);
}

static const char *describe_store(Arena *arena, Low stored, UNUSED uint32_t second)
{
    return class_external_name(arena, FROM_LOW(Class, stored));
}

void throw_array_store(Thread *t, const Object *stored)
{
    throw_implicit(t, IMPLICIT_ARRAY_STORE, JAVA_LANG("ArrayStoreException"), describe_store, stored->klass, 0,
                   is_permanent(object_class(stored)));
}

static const char *describe_cast(Arena *arena, Low from, Low to)
{
    return class_cast_message(arena, FROM_LOW(Class, from), FROM_LOW(Class, to));
}

void throw_class_cast(Thread *t, const Class *from, const Class *to)
{
    throw_implicit(t, IMPLICIT_CLASS_CAST, JAVA_LANG("ClassCastException"), describe_cast, LOW(from), LOW(to),
                   is_permanent(from) && is_permanent(to));
}
