/* System.arraycopy. */
#include "vm/exception/exception.h"
#include "vm/heap/copy.h"
#include "vm/interp/routine.h"
#include "vm/link/dispatch.h"
#include "vm/thread/safepoint.h"

#define ARRAY_STORE JAVA_LANG("ArrayStoreException")
#define OUT_OF_BOUNDS JAVA_LANG("ArrayIndexOutOfBoundsException")

static inline bool range_fits(const Object *array, int32_t index, int32_t count)
{
    return (int64_t)index + count <= ((const Array *)array)->length;
}

/* All but the classes of the elements. */
static inline bool arguments_are_valid(Object *from, int32_t from_index, Object *to, int32_t to_index, int32_t count)
{
    return from && to && class_is_array(object_class(from)) &&
           object_class(from)->element_kind == object_class(to)->element_kind && (from_index | to_index | count) >= 0 &&
           range_fits(from, from_index, count) && range_fits(to, to_index, count);
}

static inline bool needs_store_checks(const Object *from, const Object *to)
{
    return from->klass != to->klass && !class_is_subtype(object_class(from)->component, object_class(to)->component);
}

static inline bool is_storable(Ref element, const Object *array)
{
    Class *component = object_class(array)->component;
    return !element || object_class(ref_decode(element)) == component ||
           class_is_subtype(object_class(ref_decode(element)), component);
}

static inline void copy_unchecked(Object *from, int32_t from_index, Object *to, int32_t to_index, int32_t count)
{
    const Class *c = object_class(from);
    void *target = array_element_address((Array *)to, to_index);
    void *source = array_element_address((Array *)from, from_index);
    size_t size_bytes = (size_t)count << c->element_shift;
    (c->element_kind == KIND_REF ? copy_references : copy_untorn)(target, source, size_bytes);
}

/* Lets other threads have their safepoint between the pieces. The arrays stay in place, as this frame holds them. */
static void copy_in_pieces(Thread *t, Object *from, int32_t from_index, Object *to, int32_t to_index, int32_t count)
{
    int32_t piece = MAX_ROUTINE_BYTES >> object_class(from)->element_shift;
    for (; count > piece; count -= piece) {
        int32_t start = to_index > from_index ? count - piece : 0;
        copy_unchecked(from, from_index + start, to, to_index + start, piece);
        if (!start) {
            from_index += piece;
            to_index += piece;
        }
        safepoint_poll(t);
    }
    copy_unchecked(from, from_index, to, to_index, count);
}

/* Stops at the first element that does not belong. Arrays of different classes cannot overlap. */
static bool copy_checked(Object *from, int32_t from_index, Object *to, int32_t to_index, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        Ref element = __atomic_load_n(&ARRAY_DATA(Ref, from)[from_index + i], __ATOMIC_RELAXED);
        if (!is_storable(element, to))
            return false;
        array_set_ref((Array *)to, to_index + i, ref_decode(element));
    }
    return true;
}

bool array_copy_quietly(Object *from, int32_t from_index, Object *to, int32_t to_index, int32_t count)
{
    if (UNLIKELY(!arguments_are_valid(from, from_index, to, to_index, count)) ||
        count > MAX_ROUTINE_BYTES >> object_class(from)->element_shift)
        return false;
    if (LIKELY(!needs_store_checks(from, to))) {
        copy_unchecked(from, from_index, to, to_index, count);
        return true;
    }
    enum { MAX_BUFFERED = 64 };
    Ref checked[MAX_BUFFERED];
    for (int32_t i = 0; i < count; i++) {
        Ref element = checked[i % MAX_BUFFERED] =
            __atomic_load_n(&ARRAY_DATA(Ref, from)[from_index + i], __ATOMIC_RELAXED);
        if (!is_storable(element, to))
            return false;
    }
    if (count > MAX_BUFFERED) /* checked again, since another thread may have changed the source */
        return copy_checked(from, from_index, to, to_index, count);
    for (int32_t i = 0; i < count; i++)
        array_set_ref((Array *)to, to_index + i, ref_decode(checked[i]));
    return true;
}

static const char *array_kind_name(const Object *array)
{
    Kind kind = object_class(array)->element_kind;
    return kind == KIND_REF ? "object array" : kind_info[kind].keyword;
}

static void throw_bad_range(Thread *t, const char *which, const char *role, const Object *array, int64_t index)
{
    throw_new(t, OUT_OF_BOUNDS, "arraycopy: %s%s index %ld out of bounds for %s[%d]", which, role, index,
              array_kind_name(array), ((const Array *)array)->length);
}

static __attribute__((cold)) void throw_bad_argument(Thread *t, Object *from, int32_t from_index, Object *to,
                                                     int32_t to_index, int32_t count)
{
    SCOPED_ARENA(arena);
    if (!from || !to)
        throw_null_pointer(t);
    else if (!class_is_array(object_class(from)))
        throw_new(t, ARRAY_STORE, "arraycopy: source type %s is not an array",
                  class_external_name(&arena, object_class(from)));
    else if (!class_is_array(object_class(to)))
        throw_new(t, ARRAY_STORE, "arraycopy: destination type %s is not an array",
                  class_external_name(&arena, object_class(to)));
    else if (object_class(from)->element_kind != object_class(to)->element_kind)
        throw_new(t, ARRAY_STORE, "arraycopy: type mismatch: can not copy %s[] into %s[]", array_kind_name(from),
                  array_kind_name(to));
    else if (from_index < 0)
        throw_bad_range(t, "", "source", from, from_index);
    else if (to_index < 0)
        throw_bad_range(t, "", "destination", to, to_index);
    else if (count < 0)
        throw_new(t, OUT_OF_BOUNDS, "arraycopy: length %d is negative", count);
    else if (!range_fits(from, from_index, count))
        throw_bad_range(t, "last ", "source", from, (int64_t)from_index + count);
    else
        throw_bad_range(t, "last ", "destination", to, (int64_t)to_index + count);
}

static __attribute__((cold)) void throw_bad_element(Thread *t, Class *from_component, Class *to_component)
{
    SCOPED_ARENA(arena);
    const char *from_name = class_external_name(&arena, from_component);
    const char *to_name = class_external_name(&arena, to_component);
    if (class_is_subtype(to_component, from_component))
        throw_new(t, ARRAY_STORE,
                  "arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of the "
                  "destination array, %s",
                  from_name, to_name);
    else
        throw_new(t, ARRAY_STORE, "arraycopy: type mismatch: can not copy %s[] into %s[]", from_name, to_name);
}

void array_copy(Thread *t, Object *from, int32_t from_index, Object *to, int32_t to_index, int32_t count)
{
    if (UNLIKELY(!arguments_are_valid(from, from_index, to, to_index, count)))
        throw_bad_argument(t, from, from_index, to, to_index, count);
    else if (LIKELY(!needs_store_checks(from, to)))
        copy_in_pieces(t, from, from_index, to, to_index, count);
    else if (!copy_checked(from, from_index, to, to_index, count))
        throw_bad_element(t, object_class(from)->component, object_class(to)->component);
}
