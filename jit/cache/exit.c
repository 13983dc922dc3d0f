/* A function's exits, sorted by address. Their operands are mostly the same few registers and stack slots, so each
 * distinct location is kept once and an operand is its number. */
#include "jit/cache/exit.h"

#include <stdlib.h>
#include <string.h>

#include "jit/backend/object_file.h"
#include "jit/cache/exit_context.h"
#include "jit/cache/exit_table.h"
#include "jit/cache/machine.h"
#include "vm/base/arena.h"

struct ExitContext {
    uint64_t words[CONTEXT_WORDS];
    NativeFrame frame;
};

typedef uint16_t LocationNumber;

/* A POLL has two: one for its test, which a CALL's return address precedes, and one for its own call. */
struct ExitRecord {
    uint32_t pc_offset;
    uint32_t number;
    uint32_t operands, locations; /* in bytes from this record */
};

typedef struct ExitTable {
    uint32_t count, location_count;
    ExitRecord records[]; /* the locations follow, and then the operands */
} ExitTable;

extern EXPORTED ExitHandler *exit_handler; /* beside the stub */

void exit_set_handler(ExitHandler *handler)
{
    exit_handler = handler;
}

const NativeFrame *exit_stub_frame(const ExitContext *context)
{
    return &context->frame;
}

const ExitRecord *exit_at(const MachineCode *machine_code, uintptr_t return_address)
{
    const ExitTable *table = machine_code->exits;
    size_t low = 0, high = table->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (machine_code->entry + table->records[middle].pc_offset < return_address)
            low = middle + 1;
        else
            high = middle;
    }
    return low < table->count ? &table->records[low] : NULL;
}

uint32_t exit_number(const ExitRecord *record)
{
    return record->number;
}

uint64_t exit_operand(const ExitContext *context, const ExitRecord *record, uint32_t index)
{
    const LocationNumber *operands = (const LocationNumber *)((const char *)record + record->operands);
    const Location *location = (const Location *)((const char *)record + record->locations) + operands[index];
    uint64_t sum = location->displacement;
    if (location->base != NO_REGISTER)
        sum += context->words[location->base];
    if (location->index != NO_REGISTER) {
        uint64_t scaled = context->words[location->index];
        if (location->index_width != INDEX_64)
            scaled = location->index_width == INDEX_SIGNED_32 ? (uint64_t)(int32_t)scaled : (uint32_t)scaled;
        sum += scaled << location->shift;
    }
    if (!location->memory_bytes)
        return sum;
    uint64_t value = 0;
    memcpy(&value, (const void *)(location->is_address_32_bit ? (uint32_t)sum : sum), location->memory_bytes);
    return value;
}

enum { RECENT_BITS = 9 };

typedef struct {
    Arena *arena;
    VEC(ExitRecord) records; /* `operands` is still an index */
    VEC(Location) locations;
    VEC(LocationNumber) operands;
    LocationNumber recent[1 << RECENT_BITS]; /* by hash; a collision only costs a duplicate */
} Parser;

static void add_operand(Parser *parser, Location location)
{
    uint64_t words[2];
    _Static_assert(sizeof words == sizeof location, "a Location is hashed as two words");
    memcpy(words, &location, sizeof words);
    const uint64_t mix = 0x9e3779b97f4a7c15;
    LocationNumber *number = &parser->recent[(words[0] * mix + words[1]) * mix >> (64 - RECENT_BITS)];
    if (*number >= parser->locations.count || memcmp(&parser->locations.items[*number], words, sizeof words) != 0) {
        *number = (LocationNumber)parser->locations.count;
        VEC_PUSH(parser->arena, parser->locations, location);
    }
    VEC_PUSH(parser->arena, parser->operands, *number);
}

static bool parse_operand(Parser *parser, Scanner *scanner)
{
    Location location = EMPTY_LOCATION;
    uint64_t count = 1;
    bool is_valid = false;
    switch (*scanner->next++) {
    case EXIT_OPERAND_32: is_valid = machine_scan_location(scanner, 4, &location); break;
    case EXIT_OPERAND_64: is_valid = machine_scan_location(scanner, 8, &location); break;
    case EXIT_OPERAND_CONSTANT: is_valid = scan_displacement(scanner, &location); break;
    case EXIT_OPERAND_ARRAY:
        is_valid = scan_number(scanner, &count) && count <= UINT16_MAX && scan_text(scanner, ":") &&
                   machine_scan_location(scanner, 8, &location) && location.memory_bytes;
        break;
    }
    if (!is_valid || *scanner->next++ != EXIT_OPERAND_END)
        return false;
    for (; count; count--, location.displacement += 8)
        add_operand(parser, location);
    return true;
}

static bool parse_exits(Parser *parser, const char *section, size_t size_bytes)
{
    if (size_bytes && section[size_bytes - 1] != '\0')
        return false;
    for (size_t offset = 0; offset < size_bytes;) {
        ExitHeader header;
        if (size_bytes - offset <= sizeof header)
            return false;
        memcpy(&header, section + offset, sizeof header);
        ExitRecord record = {header.return_offset, header.number, parser->operands.count, 0};
        VEC_PUSH(parser->arena, parser->records, record);
        if (header.test_offset) {
            record.pc_offset = header.test_offset;
            VEC_PUSH(parser->arena, parser->records, record);
        }
        Scanner scanner = {section + offset + sizeof header};
        while (*scanner.next)
            if (!parse_operand(parser, &scanner))
                return false;
        offset = (size_t)(scanner.next + 1 - section);
    }
    return parser->locations.count <= UINT16_MAX + 1;
}

static int compare_records(const void *a, const void *b)
{
    uint32_t left = ((const ExitRecord *)a)->pc_offset, right = ((const ExitRecord *)b)->pc_offset;
    return (left > right) - (left < right);
}

ExitTable *exit_table_parse(const char *section, size_t size_bytes, size_t *table_bytes)
{
    SCOPED_ARENA(arena);
    Parser parser = {.arena = &arena};
    if (!parse_exits(&parser, section, size_bytes))
        return NULL;

    size_t locations_bytes = parser.locations.count * sizeof(Location);
    size_t operands_bytes = parser.operands.count * sizeof(LocationNumber);
    *table_bytes = sizeof(ExitTable) + parser.records.count * sizeof(ExitRecord) + locations_bytes + operands_bytes;
    ExitTable *table = checked_calloc(1, *table_bytes);
    table->location_count = parser.locations.count;
    char *locations = (char *)(table->records + parser.records.count), *operands = locations + locations_bytes;
    if (operands_bytes) {
        memcpy(locations, parser.locations.items, locations_bytes);
        memcpy(operands, parser.operands.items, operands_bytes);
    }
    VEC_EACH(record, parser.records)
        table->records[table->count++] = *record;
    qsort(table->records, table->count, sizeof(ExitRecord), compare_records);
    for (ExitRecord *record = table->records; record < table->records + table->count; record++) {
        record->operands = (uint32_t)(operands + record->operands * sizeof(LocationNumber) - (char *)record);
        record->locations = (uint32_t)(locations - (char *)record);
    }
    return table;
}

bool exit_table_is_well_formed(const ExitTable *table, size_t table_bytes)
{
    return table_bytes >= sizeof *table &&
           table_bytes - sizeof *table >= table->count * sizeof(ExitRecord) + table->location_count * sizeof(Location);
}

ExitTable *exit_table_link(const ExitTable *table, size_t table_bytes, Holes holes)
{
    ExitTable *linked = memcpy(checked_realloc(NULL, table_bytes), table, table_bytes);
    Location *locations = (Location *)(linked->records + linked->count);
    for (Location *location = locations; location < locations + linked->location_count; location++) {
        if (location->hole > holes.count) {
            free(linked);
            return NULL;
        }
        location->displacement += location->hole ? holes.values[location->hole - 1] : 0;
        location->displacement &= location->is_page_offset ? 0xfff : UINT64_MAX;
    }
    return linked;
}
