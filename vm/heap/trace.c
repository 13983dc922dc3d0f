/* Finds the live objects of the condemned lines, and copies each out or marks it where it is.
 *
 * The work list is a stack of fields that point into condemned lines. Depth-first order puts an object near its
 * children, and a field's target is prefetched while it waits. */
#include <stdlib.h>
#include <string.h>

#include "vm/continuation/roots.h"
#include "vm/heap/collector.h"
#include "vm/heap/fields.h"
#include "vm/link/loader.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { FORWARDED = 1, SLICE_ELEMENTS = 256, INITIAL_STACK_FIELDS = 4096 };

typedef struct {
    char *top, *end;
    LineState age;
} CopyBuffer;

/* What is left to scan of a long array. Taking it by slices keeps the stack short. */
typedef struct {
    Ref *next, *end;
} ArrayRest;

static struct {
    Ref **stack, **top, **limit;
    VEC(ArrayRest) arrays;
    CopyBuffer buffers[2]; /* the second is for objects from eden */
    size_t survivor_lines_left;
    size_t immovable_bytes;
    bool full;
} tracer;

static __attribute__((noinline)) Ref **grow_stack(Ref **top, size_t wanted)
{
    size_t count = (size_t)(top - tracer.stack);
    size_t capacity = MAX(2 * (count + wanted), INITIAL_STACK_FIELDS);
    tracer.stack = checked_realloc(tracer.stack, capacity * sizeof *tracer.stack);
    tracer.limit = tracer.stack + capacity;
    return tracer.stack + count;
}

ALWAYS_INLINE Ref **reserve_stack(Ref **top, size_t wanted)
{
    return LIKELY(top + wanted <= tracer.limit) ? top : grow_stack(top, wanted);
}

ALWAYS_INLINE Ref **push_field(Ref **top, const LineState *lines, Ref *field)
{
    Object *target = ref_decode(*field);
    if (lines[line_of(target)] & LINE_CONDEMNED) {
        __builtin_prefetch(target, 1);
        *top++ = field;
    }
    return top;
}

/* Backwards, so that the first is traced first. */
ALWAYS_INLINE Ref **push_elements(Ref **top, const LineState *lines, Ref *first, Ref *end)
{
    if (UNLIKELY(end - first > SLICE_ELEMENTS)) {
        VEC_PUSH(NULL, tracer.arrays, {first + SLICE_ELEMENTS, end});
        end = first + SLICE_ELEMENTS;
    }
    top = reserve_stack(top, SLICE_ELEMENTS);
    while (end > first)
        top = push_field(top, lines, --end);
    return top;
}

static inline void push_unless_skipped(Ref *field, void *skipped)
{
    if (field != skipped)
        tracer.top = push_field(reserve_stack(tracer.top, 1), space.lines, field);
}

static __attribute__((noinline)) Ref **scan_mirror_or_reference(Ref **top, Object *object)
{
    bool is_discovered = object_class(object)->reference_type != REFERENCE_NONE && references_discover(object);
    tracer.top = top;
    object_visit_fields(object, push_unless_skipped,
                        is_discovered ? (char *)object + offsets.Reference_referent : NULL);
    return tracer.top;
}

ALWAYS_INLINE Ref **scan(Ref **top, const LineState *lines, Object *object, const Class *c)
{
    if (class_is_array(c)) {
        Ref *elements = ARRAY_DATA(Ref, object);
        return c->element_kind == KIND_REF ? push_elements(top, lines, elements, elements + ((Array *)object)->length)
                                           : top;
    }
    if (UNLIKELY(c->reference_type | (c->flags & CLASS_IS_MIRROR)))
        return scan_mirror_or_reference(top, object);
    const uint32_t *ref_offsets = c->ref_offsets;
    size_t count = c->ref_count;
    top = reserve_stack(top, count);
    while (count)
        top = push_field(top, lines, &OBJECT_FIELD(Ref, object, ref_offsets[--count]));
    return top;
}

static void close_buffer(CopyBuffer *buffer)
{
    if (buffer->top)
        space_give_back(buffer->top, buffer->end);
    buffer->top = buffer->end = NULL;
}

static __attribute__((noinline)) bool refill_buffer(CopyBuffer *buffer, size_t size_bytes)
{
    /* When much survives, most of it will survive again, and copying it twice would be in vain. */
    if (!tracer.survivor_lines_left)
        buffer->age = LINE_OLD;
    close_buffer(buffer);
    Run run = space_take(lines_for(size_bytes), BLOCK_LINES, buffer->age);
    buffer->top = run.start;
    buffer->end = run.end;
    if (buffer->age == LINE_SURVIVOR)
        tracer.survivor_lines_left -= MIN(tracer.survivor_lines_left, line_of(run.end) - line_of(run.start));
    return run.start != NULL;
}

/* The usual sizes take two overlapping moves and no loop. */
ALWAYS_INLINE void copy_object(char *to, const char *from, size_t size_bytes)
{
    if (size_bytes - 16 <= 16) {
        memcpy(to, from, 16);
        memcpy(to + size_bytes - 16, from + size_bytes - 16, 16);
    } else if (size_bytes - 32 <= 32) {
        memcpy(to, from, 32);
        memcpy(to + size_bytes - 32, from + size_bytes - 32, 32);
    } else {
        memcpy(to, from, size_bytes);
    }
}

ALWAYS_INLINE void keep_lines(LineState *lines, const Object *object, size_t size_bytes)
{
    size_t line = line_of(object);
    size_t last = line_of((const char *)object + size_bytes - 1);
    do
        lines[line] |= LINE_KEPT;
    while (++line <= last);
    if (tracer.full)
        defragment_count_kept(object, size_bytes);
}

static __attribute__((noinline)) Ref **keep_loader_of(Ref **top, const Class *c)
{
    tracer.top = top;
    trace_pin(c->keeper->object);
    return tracer.top;
}

/* Returns the new address of a condemned object. The first time, it pushes the object's fields. */
ALWAYS_INLINE Object *keep(Ref ***top, LineState *lines, Object *object, bool may_move)
{
    LineState line = lines[line_of(object)];
    if ((line & LINE_KEPT) && space_has_start(object))
        return object;
    uint32_t status = atomic_load_explicit(&object->status, memory_order_relaxed);
    if (object->klass & FORWARDED)
        return ref_decode(status);

    const Class *c = object_class(object);
    size_t size_bytes = object_size_in_class(object, c);
    CopyBuffer *buffer = &tracer.buffers[(line & LINE_EDEN) != 0];
    if (may_move && (line & LINE_MOVING) && LIKELY(!(status & STATUS_PINNED) && size_bytes < tracer.immovable_bytes) &&
        (LIKELY(size_bytes <= (size_t)(buffer->end - buffer->top)) || refill_buffer(buffer, size_bytes))) {
        Object *copy = (Object *)buffer->top;
        buffer->top += size_bytes;
        copy_object((char *)copy, (char *)object, size_bytes);
        object->klass = FORWARDED;
        atomic_store_explicit(&object->status, ref_encode(copy), memory_order_relaxed);
        object = copy;
    } else {
        keep_lines(lines, object, size_bytes);
    }
    space_set_start(object);
    if (UNLIKELY(c->flags & CLASS_UNLOADABLE) && tracer.full)
        *top = keep_loader_of(*top, c);
    *top = scan(*top, lines, object, c);
    return object;
}

static void drain_fields(void)
{
    LineState *lines = space.lines;
    Ref **top = tracer.top;
    for (;;) {
        while (top != tracer.stack) {
            Ref *field = *--top;
            Object *target = keep(&top, lines, ref_decode(*field), true);
            *field = ref_encode(target);
            /* The card of a young holder is marked too: that is cheaper than asking its age. */
            if (lines[line_of(target)] & LINE_YOUNG)
                card_mark(field);
        }
        if (!tracer.arrays.count)
            break;
        ArrayRest rest = VEC_POP(tracer.arrays);
        top = push_elements(top, lines, rest.next, rest.end);
    }
    tracer.top = top;
}

void trace_drain(void)
{
    do
        drain_fields();
    while (continuations_trace_reached());
}

static bool is_condemned(const Object *object)
{
    return space.lines[line_of(object)] & LINE_CONDEMNED;
}

static Object *keep_root(Object *object, bool may_move)
{
    Ref **top = tracer.top;
    object = keep(&top, space.lines, object, may_move);
    tracer.top = top;
    return object;
}

void trace_pin(Object *object)
{
    if (is_condemned(object))
        keep_root(object, false);
}

void trace_root(Object **root, UNUSED void *unused)
{
    if (is_condemned(*root))
        *root = keep_root(*root, true);
}

void trace_field(Ref *field)
{
    push_unless_skipped(field, NULL);
}

void trace_fields_between(Object *object, char *from, char *to)
{
    object_visit_fields_between(object, from, to, push_unless_skipped, NULL);
}

Object *trace_survivor(Object *object)
{
    if (!is_condemned(object) || space_has_start(object))
        return object;
    return object->klass & FORWARDED ? ref_decode(atomic_load_explicit(&object->status, memory_order_relaxed)) : NULL;
}

void trace_begin(const Collection *collection)
{
    tracer.full = collection_is_full(collection);
    tracer.buffers[0].age = LINE_OLD;
    tracer.buffers[1].age = LINE_SURVIVOR;
    tracer.survivor_lines_left = tracer.full ? 0 : sizing_survivor_lines();
    tracer.immovable_bytes =
        collection->effort == COLLECT_WINDOW || collection->first_cleared_line ? SIZE_MAX : LARGE_OBJECT_BYTES;
    tracer.top = grow_stack(NULL, 0);
}

void trace_end(void)
{
    for (size_t i = 0; i < COUNT_OF(tracer.buffers); i++)
        close_buffer(&tracer.buffers[i]);
    free(tracer.stack);
    tracer.stack = NULL;
}
