/* Reads a method's StackMapTable (JVMS 4.7.4), and compares frames (JVMS 4.10.1.4). */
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

static void append_slot(Checker *k, StackMap *map, Type type)
{
    MapLocal *local = ARENA_NEW(k->method_arena, MapLocal, 1);
    *local = (MapLocal){map->last_local, type, map_local_count(map->last_local),
                        type == TYPE_UNINITIALIZED_THIS || map_has_uninitialized_this(map)};
    map->last_local = local;
}

void stack_map_append(Checker *k, StackMap *map, Type local)
{
    append_slot(k, map, local);
    if (type_is_wide(local))
        append_slot(k, map, type_second_slot(local));
}

static void end_list(const MapReader *reader, uint32_t slots, uint32_t most_slots)
{
    if (reader->has_bad_uninitialized)
        reject_format(reader->checker, "StackMapTable format error: bad offset for Uninitialized");
    if (slots > most_slots)
        reject_size(reader);
}

static void take_locals(MapReader *reader, StackMap *map, uint32_t count)
{
    for (; count > 0; count--)
        stack_map_append(reader->checker, map, take_type(reader));
    end_list(reader, map_local_count(map->last_local), reader->checker->method->max_locals);
}

static void take_stack(MapReader *reader, StackMap *map, uint32_t count)
{
    map->stack = ARENA_NEW(reader->checker->method_arena, Type, 2 * count);
    for (; count > 0; count--) {
        Type type = map->stack[map->stack_count++] = take_type(reader);
        if (type_is_wide(type))
            map->stack[map->stack_count++] = type_second_slot(type);
    }
    end_list(reader, map->stack_count, reader->checker->method->max_stack);
}

static void chop_locals(const MapReader *reader, StackMap *map, uint32_t count)
{
    for (; count > 0 && map->last_local; map->last_local = map->last_local->previous)
        count -= !type_is_second_slot(map->last_local->type);
    if (count > 0)
        reject_size(reader);
}

/* Turns `map`, a copy of the one before, into the next; returns its offset delta. */
static uint32_t take_map(MapReader *reader, StackMap *map)
{
    uint32_t form = take(reader, 1);
    uint32_t delta = form < RESERVED ? form % SAME_ONE_ITEM : take(reader, 2);
    if (form >= RESERVED && form < SAME_ONE_ITEM_EXTENDED)
        malformed(reader, "reserved frame type");
    map->stack_count = 0;
    if (form <= SAME_ONE_ITEM_EXTENDED) {
        if (form >= SAME_ONE_ITEM)
            take_stack(reader, map, 1);
    } else if (form == FULL) {
        map->last_local = NULL;
        take_locals(reader, map, take(reader, 2));
        take_stack(reader, map, take(reader, 2));
    } else if (form > SAME_EXTENDED) {
        take_locals(reader, map, form - SAME_EXTENDED);
    } else {
        chop_locals(reader, map, SAME_EXTENDED - form);
    }
    return delta;
}

void stack_maps_read(Checker *k, const StackMap *initial)
{
    Bytes table = attribute_get(k->method->attributes, ATTRIBUTE_StackMapTable);
    k->map_count = 0;
    if (!table.length)
        return;
    MapReader reader = {k, table.data, table.data + table.length, false};
    uint32_t count = take(&reader, 2);
    if (count == 0)
        return; /* HotSpot reads no further */
    k->maps = ARENA_NEW(k->method_arena, StackMap, count);
    StackMap map = *initial;
    for (; k->map_count < count && reader.next < reader.end; k->map_count++) {
        uint32_t delta = take_map(&reader, &map);
        map.bci += delta + (k->map_count > 0);
        if (!is_instruction_start(k, map.bci))
            reject(k, "StackMapTable error: bad offset");
        k->maps[k->map_count] = map;
    }
    if (reader.next != reader.end || k->map_count != count)
        malformed(&reader, "wrong attribute size");
}

StackMap *stack_map_at(const Checker *k, int64_t bci)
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

bool frame_is_assignable(Checker *k, const Type *stack, uint32_t stack_count, StackMap *to)
{
    if (stack_count != to->stack_count || !locals_are_assignable(k, to))
        return false;
    for (uint32_t i = 0; i < stack_count; i++)
        if (!type_is_assignable(k, stack[i], to->stack[i]))
            return false;
    return !k->frame.this_is_uninitialized || map_has_uninitialized_this(to);
}
