#include "jit/inspect/assembly.h"

#include <stdio.h>

#include "jit/cache/exit.h"
#include "jit/inspect/describe.h"
#include "jit/inspect/gcc_views.h"
#include "jit/inspect/lines.h"
#include "jit/inspect/listing.h"
#include "jit/inspect/register_text.h"
#include "jit/inspect/xml_log.h"
#include "vm/code/register_code.h"
#include "vm/flags/compile_commands.h"
#include "vm/flags/flags.h"

/* Made before the locks of an install are taken. */
static _Thread_local struct {
    uint32_t id;
    Text text;
} prepared;

static bool is_wanted(const Method *method)
{
    return flags.PrintAssembly || compile_command_matches(COMMAND_PRINT, method);
}

static void remark_patches(Listing *listing, const Loaded *loaded)
{
    Arena *arena = listing->arena;
    const char **holes = ARENA_NEW(arena, const char *, loaded->lowered->function.hole_count);
    const Image *image = loaded->image;
    for (const Patch *patch = image->patches; patch < image->patches + image->patch_count; patch++) {
        if (patch->symbol < 0)
            continue;
        if (!holes[patch->symbol])
            holes[patch->symbol] =
                arena_printf(arena, " {%s}", describe_hole(arena, loaded->c, loaded->lowered->holes[patch->symbol]));
        listing_remark(listing, patch->offset, holes[patch->symbol]);
    }
}

/* As in HotSpot's listings, a remark follows the last instruction that it is about. */
static void remark_spans(Listing *listing, Spans spans)
{
    for (const Span *span = spans.items; span + 1 < spans.items + spans.count; span++) {
        const char *what = span->node ? describe_node(listing->arena, span->node) : NULL;
        if (!what && span[1].source == span->source)
            continue;
        CodePosition *positions = ARENA_NEW(listing->arena, CodePosition, source_flatten(span->source, NULL));
        listing_remark_scopes(listing, span[1].offset - 1, what, positions, source_flatten(span->source, positions));
    }
}

/* By exit number: a bit for the reason of each guard that leads there. A guard ends with a jump to its exit's label. */
static uint32_t *find_reasons(Arena *arena, const Loaded *loaded)
{
    const LirFunction *lir = &loaded->lowered->function;
    uint32_t *by_label = ARENA_NEW(arena, uint32_t, lir->label_count + 1), reasons = 0;
    uint32_t *by_exit = ARENA_NEW(arena, uint32_t, loaded->code->tables.exits.count);
    const LirInsn *start = lir->insns;
    FOR_BLOCKS(block, loaded->c->graph) {
        start++; /* its label */
        FOR_NODES(node, block) {
            const LirInsn *end = lir->insns + loaded->lowered->insn_ends[node->id];
            if (node->op == IR_DEOPTIMIZE)
                by_label[end[-1].target] |= 1U << node->reason;
            else if (node->op == IR_GUARD && end > start) /* a branch, and the label where it has passed */
                by_label[node->flag ? end[-2].other : end[-2].target] |= 1U << node->reason;
            start = end;
        }
    }
    for (const LirInsn *insn = lir->insns; insn < lir->insns + lir->insn_count; insn++) {
        if (insn->op == LIR_LABEL)
            reasons |= by_label[insn->target];
        if (insn->op == LIR_EXIT) {
            by_exit[insn->target] = reasons;
            reasons = 0;
        }
    }
    return by_exit;
}

static const char *describe_exit(Arena *arena, ExitKind kind, uint32_t reasons)
{
    static const char *const purposes[] = {[EXIT_GUARD] = "deoptimize after guard",
                                           [EXIT_CALL] = "poll after the call",
                                           [EXIT_CATCHING_CALL] = "poll after the call",
                                           [EXIT_POLL] = "safepoint",
                                           [EXIT_ALLOCATE] = "allocate in the runtime",
                                           [EXIT_COUNT_CALL] = "the method is hot",
                                           [EXIT_COUNT_LOOP] = "the loop is hot, or safepoint"};
    const char *words = arena_printf(arena, "exit: %s", purposes[kind]);
    for (int reason = 0; kind == EXIT_GUARD && reason < REASON_COUNT; reason++)
        if (reasons & 1U << reason)
            words = arena_printf(arena, "%s %s", words, reason_names[reason]);
    return words;
}

/* An exit in the middle of a span needs no scopes of its own. */
static void remark_exits(Listing *listing, const Loaded *loaded, Spans spans)
{
    const MachineCode *machine = loaded->code->machine;
    const ExitTables *tables = &loaded->code->tables;
    const uint32_t *reasons = find_reasons(listing->arena, loaded);
    uint32_t spans_begun = 0;
    for (uint32_t end = 1; end <= listing->instruction_bytes; end++) {
        const ExitRecord *record = exit_at(machine, machine->entry + end);
        if (record == exit_at(machine, machine->entry + end + 1))
            continue;
        while (spans_begun < spans.count && spans.items[spans_begun].offset < end)
            spans_begun++;
        const ExitInfo *info = &tables->exits.items[exit_number(record)];
        bool has_scopes = spans_begun && spans.items[spans_begun - 1].source && info->kind != EXIT_GUARD;
        listing_remark_scopes(listing, end - 1, describe_exit(listing->arena, info->kind, reasons[exit_number(record)]),
                              &tables->positions.items[info->first_frame], has_scopes ? 0 : info->frame_count);
    }
}

static void keep_for_install(Listing *listing)
{
    text_free(&prepared.text);
    text_add_listing(&prepared.text, listing);
    prepared.id = listing->compile.id;
}

void assembly_prepare(Thread *t, const Loaded *loaded)
{
    const Code *code = loaded->code;
    if (!is_wanted(code->method))
        return;
    SCOPED_ARENA(arena);
    Spans spans = find_spans(t, &arena, loaded);
    Listing listing = {
        &arena, code->id, code->machine->entry, loaded->image->instruction_bytes, code->machine->size_bytes, {0}};
    remark_patches(&listing, loaded);
    remark_exits(&listing, loaded, spans);
    remark_spans(&listing, spans);
    keep_for_install(&listing);
}

static void remark_register_insn(Listing *listing, uint32_t start, uint32_t end, uint32_t index, const char *what)
{
    Method *method = (Method *)listing->compile.method;
    if (end > start)
        listing_remark_scopes(listing, end - 1, what, &(CodePosition){method, method->code->info[index].bci}, 1);
}

/* The exits lie after all else, in their order. */
void assembly_prepare_stitched(const Stitcher *s, uintptr_t address)
{
    if (!is_wanted(s->method))
        return;
    SCOPED_ARENA(arena);
    Listing listing = {&arena, events_current_compile(), address, s->as.size_bytes, s->as.size_bytes, {0}};
    uint32_t end = s->as.size_bytes;
    for (uint32_t i = s->exits.count; i-- > 0;) {
        const PendingExit *exit = &s->exits.items[i];
        uint32_t start = s->as.label_offsets.items[exit->label - 1];
        remark_register_insn(&listing, start, end, exit->index,
                             exit->reason == EXIT_MISS ? "exit: not in the profile" : "exit: slow path");
        end = start;
    }
    for (uint32_t i = s->places.count; i-- > 0;) {
        const Place *place = &s->places.items[i];
        remark_register_insn(&listing, place->offset, end, place->index,
                             describe_register_insn(&arena, s->method, place->index));
        end = place->offset;
    }
    keep_for_install(&listing);
}

static void print_listing(const Event *event)
{
    if (prepared.id == event->install.compile.id) {
        fwrite(prepared.text.chars, 1, prepared.text.length, stdout);
        fflush(stdout);
        xml_log_add_listing(prepared.text.chars);
    }
    text_free(&prepared.text);
}

void assembly_init(void)
{
    listing_init();
    workers_keep_lines();
    events_subscribe(EVENT_install, print_listing);
}
