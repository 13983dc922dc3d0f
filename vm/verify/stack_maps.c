/* Expands a method's StackMapTable into frames (JVMS 4.7.4), and compares frames (JVMS 4.10.1.4). */
#include <string.h>

#include "vm/classfile/attributes.h"
#include "vm/exception/exception.h"
#include "vm/verify/checker.h"

/* The first frame type of each form, and the two tags that carry an operand. */
enum { SAME_ONE_ITEM = 64, RESERVED = 128, SAME_ONE_ITEM_EXTENDED = 247, SAME_EXTENDED = 251, FULL = 255 };
enum { ITEM_OBJECT = 7, ITEM_UNINITIALIZED = 8 };

typedef struct {
    Checker *checker;
    const uint8_t *next, *end;
    /* Reported at the end of its list. As in HotSpot, an unreadable list outranks it, and gets no second opinion. */
    bool has_bad_uninitialized;
} MapReader;

static _Noreturn void malformed(const MapReader *reader, const char *problem)
{
    throw_new(reader->checker->thread, JAVA_LANG("ClassFormatError"), "StackMapTable format error: %s", problem);
    checker_abandon(reader->checker);
}

static _Noreturn void reject_size(const MapReader *reader)
{
    reject_format(reader->checker, "StackMapTable format error: bad type array size");
}

static uint32_t take(MapReader *reader, int size_bytes)
{
    if (reader->end - reader->next < size_bytes)
        malformed(reader, "access beyond the end of attribute");
    reader->next += size_bytes;
    return size_bytes == 1 ? reader->next[-1] : read_u2(reader->next - 2);
}

static Type take_type(MapReader *reader)
{
    Checker *k = reader->checker;
    uint32_t tag = take(reader, 1);
    if (tag < ITEM_OBJECT)
        return tag;
    if (tag > ITEM_UNINITIALIZED)
        malformed(reader, "bad verification type");
    uint32_t operand = take(reader, 2);
    if (tag == ITEM_OBJECT) {
        if (pool_tag(&k->class->pool, operand) != CONSTANT_CLASS)
            malformed(reader, "bad class index");
        return type_of_class_constant(k, operand);
    }
    if (!is_instruction_start(k, operand) || k->method->bytecode[operand] != BC_NEW)
        reader->has_bad_uninitialized = true;
    return TYPE_UNINITIALIZED + operand;
}

/* Makes `*types` a copy with `count` more types after its `*slots`, since frames share their arrays. */
static void append_types(MapReader *reader, Type **types, uint32_t *slots, uint32_t count, uint32_t most_slots)
{
    Type *grown = ARENA_NEW(reader->checker->method_arena, Type, *slots + 2 * count);
    if (*slots)
        memcpy(grown, *types, *slots * sizeof(Type));
    for (; count > 0; count--) {
        Type type = grown[(*slots)++] = take_type(reader);
        if (type_is_wide(type))
            grown[(*slots)++] = type_second_slot(type);
    }
    if (reader->has_bad_uninitialized)
        reject_format(reader->checker, "StackMapTable format error: bad offset for Uninitialized");
    if (*slots > most_slots)
        reject_size(reader);
    *types = grown;
}

static void chop_locals(const MapReader *reader, TypeFrame *frame, uint32_t count)
{
    for (; count > 0 && frame->local_count > 0; count--)
        frame->local_count -= 1U + type_is_second_slot(frame->locals[frame->local_count - 1]);
    if (count > 0)
        reject_size(reader);
}

static bool holds_uninitialized_this(const Type *types, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (types[i] == TYPE_UNINITIALIZED_THIS)
            return true;
    return false;
}

/* Turns `frame`, a copy of the one before, into the next; returns its offset delta. */
static uint32_t take_frame(MapReader *reader, TypeFrame *frame)
{
    const Method *method = reader->checker->method;
    uint32_t form = take(reader, 1);
    uint32_t delta = form < RESERVED ? form % SAME_ONE_ITEM : take(reader, 2);
    if (form >= RESERVED && form < SAME_ONE_ITEM_EXTENDED)
        malformed(reader, "reserved frame type");
    frame->stack_count = 0;
    if (form <= SAME_ONE_ITEM_EXTENDED) {
        if (form >= SAME_ONE_ITEM)
            append_types(reader, &frame->stack, &frame->stack_count, 1, method->max_stack);
        return delta;
    }
    if (form == FULL) {
        frame->local_count = 0;
        append_types(reader, &frame->locals, &frame->local_count, take(reader, 2), method->max_locals);
        append_types(reader, &frame->stack, &frame->stack_count, take(reader, 2), method->max_stack);
    } else if (form > SAME_EXTENDED) {
        append_types(reader, &frame->locals, &frame->local_count, form - SAME_EXTENDED, method->max_locals);
    } else {
        chop_locals(reader, frame, SAME_EXTENDED - form);
    }
    frame->this_is_uninitialized = holds_uninitialized_this(frame->locals, frame->local_count);
    return delta;
}

void stack_maps_read(Checker *k, const TypeFrame *initial)
{
    Bytes table = attribute_get(k->method->attributes, ATTRIBUTE_StackMapTable);
    k->map_count = 0;
    if (!table.length)
        return;
    MapReader reader = {k, table.data, table.data + table.length, false};
    uint32_t count = take(&reader, 2);
    if (count == 0)
        return; /* HotSpot reads no further */
    k->maps = ARENA_NEW(k->method_arena, TypeFrame, count);
    TypeFrame frame = *initial;
    for (; k->map_count < count && reader.next < reader.end; k->map_count++) {
        uint32_t delta = take_frame(&reader, &frame);
        frame.bci += delta + (k->map_count > 0);
        if (!is_instruction_start(k, frame.bci))
            reject(k, "StackMapTable error: bad offset");
        k->maps[k->map_count] = frame;
    }
    if (reader.next != reader.end || k->map_count != count)
        malformed(&reader, "wrong attribute size");
}

const TypeFrame *stack_map_at(const Checker *k, int64_t bci)
{
    for (uint32_t low = 0, high = k->map_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (k->maps[middle].bci == bci)
            return &k->maps[middle];
        if (k->maps[middle].bci < bci)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

bool frame_is_assignable(Checker *k, const TypeFrame *from, const TypeFrame *to)
{
    if (from->stack_count != to->stack_count)
        return false;
    for (uint32_t i = 0; i < to->local_count; i++)
        if (!type_is_assignable(k, i < from->local_count ? from->locals[i] : TYPE_TOP, to->locals[i]))
            return false;
    for (uint32_t i = 0; i < to->stack_count; i++)
        if (!type_is_assignable(k, from->stack[i], to->stack[i]))
            return false;
    return !from->this_is_uninitialized || to->this_is_uninitialized;
}
