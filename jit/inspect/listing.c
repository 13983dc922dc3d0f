#include "jit/inspect/listing.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "jit/inspect/describe.h"
#include "jit/inspect/disassembler.h"
#include "jit/inspect/xml_log.h"
#include "vm/events/names.h"
#include "vm/events/stdout_log.h"
#include "vm/flags/flags.h"
#include "vm/link/class.h"

enum { COMMENT_COLUMN = 66, CONSTANT_ROW_BYTES = 8 };

static cs_opt_value syntax = CS_OPT_SYNTAX_ATT;

static csh open_disassembler(void)
{
    csh handle = disassembler_open("printing assembly");
    if (this_cpu.has_two_syntaxes)
        cs.option(handle, CS_OPT_SYNTAX, syntax);
    return handle;
}

void listing_init(void)
{
    const char *options = flags.PrintAssemblyOptions ?: "att";
    if (strcmp(options, "intel") == 0)
        syntax = CS_OPT_SYNTAX_INTEL;
    else if (strcmp(options, "att") != 0)
        exit_with_error("-XX:PrintAssemblyOptions is att or intel, not '%s'", options);
    csh handle = open_disassembler();
    cs.close(&handle);
}

void listing_remark(Listing *listing, uint32_t offset, const char *text)
{
    VEC_PUSH(listing->arena, listing->remarks, (Remark){offset, listing->remarks.count, text});
}

void listing_remark_scopes(Listing *listing, uint32_t offset, const char *what, const CodePosition *positions,
                           uint32_t count)
{
    Arena *arena = listing->arena;
    const char *braces = what ? arena_printf(arena, " {%s}", what) : "";
    if (count)
        listing_remark(
            listing, offset,
            arena_printf(arena, "*%s%s", describe_bytecode(arena, positions->method, positions->bci), braces));
    else if (what)
        listing_remark(listing, offset, braces);
    for (const CodePosition *scope = positions; scope < positions + count; scope++)
        listing_remark(listing, offset,
                       arena_printf(arena, " - %s", describe_position(arena, scope->method, scope->bci)));
}

static int compare_remarks(const void *a, const void *b)
{
    const Remark *left = a, *right = b;
    return left->offset != right->offset ? (left->offset < right->offset ? -1 : 1) : (int)(left->order - right->order);
}

static void add_header(Text *text, const Listing *listing)
{
    const Method *method = listing->compile.method;
    uintptr_t start = listing->address;
    text_printf(text, "\nCompiled method (%s) ", compiler_name(listing->compile.tier));
    text_add_escaped(text, compilation_line(listing->arena, events_uptime_nanos(), listing->compile, NULL),
                     SYNTAX_LINE);
    text_printf(text, "\n total in heap  [0x%016lx,0x%016lx] = %u\n", start, start + listing->size_bytes,
                listing->size_bytes);
    text_printf(text, " main code      [0x%016lx,0x%016lx] = %u\n", start, start + listing->instruction_bytes,
                listing->instruction_bytes);
    const Symbol *file = class_source_file(method->owner);
    text_add(text, "[Disassembly]\n");
    text_add_escaped(text,
                     arena_printf(listing->arena, "  # {method} {0x%016lx} '%s' '%s' in '%s'", (uintptr_t)method,
                                  method->name->text, method->descriptor->text, method->owner->name->text),
                     SYNTAX_LINE);
    text_add(text, "\n  # source: ");
    text_add_escaped(text, file ? file->text : "unknown", SYNTAX_LINE);
    text_add(text, "\n[Entry Point]\n");
}

static void add_row(Text *text, uintptr_t address, uint32_t size_bytes, const char *mnemonic, const char *operands)
{
    size_t start = text->length;
    text_printf(text, "  0x%016lx:   %-7s %s", address, mnemonic, operands);
    text_printf(text, "%*s;", MAX(COMMENT_COLUMN - (int)(text->length - start), 1), "");
    for (uint32_t i = 0; i < size_bytes; i++)
        text_printf(text, " %02x", ((const uint8_t *)address)[i]);
    text_add(text, "\n");
}

static void add_comment(Text *text, const char *comment)
{
    text_printf(text, "%*s;", COMMENT_COLUMN, "");
    text_add_escaped(text, comment, SYNTAX_LINE);
    text_add(text, "\n");
}

/* The remarks before `end`. */
static void add_remarks(Text *text, const Listing *listing, uint32_t *next, uint32_t end)
{
    for (; *next < listing->remarks.count && listing->remarks.items[*next].offset < end; ++*next)
        add_comment(text, listing->remarks.items[*next].text);
}

static void name_low_addresses(Text *text, Arena *arena, const char *operands)
{
    for (char *number = strstr(operands, "0x"); number; number = strstr(number, "0x")) {
        const char *name = describe_low_address(arena, strtoull(number, &number, 16));
        if (name)
            add_comment(text, arena_printf(arena, " {%s}", name));
    }
}

void text_add_listing(Text *text, Listing *listing)
{
    add_header(text, listing);
    if (listing->remarks.count)
        qsort(listing->remarks.items, listing->remarks.count, sizeof(Remark), compare_remarks);
    csh handle = open_disassembler();
    cs_insn *insn = cs.malloc(handle);
    uint32_t next_remark = 0;
    for (uint32_t offset = 0, size_bytes; offset < listing->instruction_bytes; offset += size_bytes) {
        uint64_t address = listing->address + offset;
        bool is_known = cs.disasm_iter(handle, &(const uint8_t *){(const uint8_t *)address},
                                       &(size_t){listing->instruction_bytes - offset}, &(uint64_t){address}, insn);
        size_bytes = is_known ? insn->size : this_cpu.least_insn_bytes;
        add_row(text, address, size_bytes, is_known ? insn->mnemonic : "(bad)", is_known ? insn->op_str : "");
        if (is_known && listing->compile.tier < 3) /* GCC's code has patches to go by */
            name_low_addresses(text, listing->arena, insn->op_str);
        add_remarks(text, listing, &next_remark, offset + size_bytes);
    }
    cs.free(insn, 1);
    cs.close(&handle);
    if (listing->size_bytes > listing->instruction_bytes)
        text_add(text, "[Constants]\n");
    for (uint32_t offset = listing->instruction_bytes; offset < listing->size_bytes; offset += CONSTANT_ROW_BYTES)
        add_row(text, listing->address + offset, MIN(CONSTANT_ROW_BYTES, listing->size_bytes - offset), "data", "");
    text_add(text, "[/Disassembly]\n");
}
