#include "runtime/profiler/report.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "jit/policy/compiler.h"
#include "runtime/profiler/activity.h"
#include "vm/events/text.h"
#include "vm/flags/flags.h"

enum { TABLE_ROWS = 20 };

/* The class-file format forbids a semicolon in a name, but only verification enforces that. */
static void add_name(Text *line, const Name *name)
{
    size_t start = line->length;
    text_add_escaped(line, name->text, SYNTAX_LINE);
    for (char *separator = line->chars + start; (separator = strchr(separator, ';'));)
        *separator = '_';
}

static void add_stack(Text *line, const CallNode *node)
{
    if (node->caller) {
        add_stack(line, node->caller);
        text_add(line, node->name->joins_caller ? " " : ";");
    }
    add_name(line, node->name);
}

void report_collapsed(const CallTree *tree, FILE *out)
{
    SCOPED_TEXT(line);
    for (const CallNode *node = call_tree_nodes(tree); node; node = node->next) {
        if (!node->weight)
            continue;
        line.length = 0;
        add_stack(&line, node);
        fprintf(out, "%s %lu\n", line.chars, node->weight);
    }
}

/* All samples with the same top frame, and the same last name: an activity or a class. */
typedef struct {
    const Name *frame, *last;
    uint64_t weight;
} Row;
typedef VEC(Row) Rows;

static int by_names(const void *a, const void *b)
{
    return memcmp(a, b, offsetof(Row, weight));
}

static int heaviest_first(const void *a, const void *b)
{
    uint64_t left = ((const Row *)a)->weight, right = ((const Row *)b)->weight;
    return (left < right) - (left > right);
}

static Rows rows_of(Arena *arena, const CallTree *tree, uint64_t *total)
{
    Rows all = {0}, merged = {0};
    *total = 0;
    for (const CallNode *node = call_tree_nodes(tree); node; node = node->next) {
        *total += node->weight;
        if (node->weight)
            VEC_PUSH(arena, all, {node->caller ? node->caller->name : NULL, node->name, node->weight});
    }
    if (!all.count)
        return all;
    qsort(all.items, all.count, sizeof(Row), by_names);
    VEC_EACH(row, all) {
        if (merged.count && by_names(row, &VEC_LAST(merged)) == 0)
            VEC_LAST(merged).weight += row->weight;
        else
            VEC_PUSH(arena, merged, *row);
    }
    qsort(merged.items, merged.count, sizeof(Row), heaviest_first);
    return merged;
}

static double percent(uint64_t weight, uint64_t total)
{
    return 100.0 * (double)weight / (double)total;
}

static void print_rows(Arena *arena, Rows rows, uint64_t total, int last_width, FILE *out)
{
    for (const Row *row = rows.items; row < rows.items + rows.count && row < rows.items + TABLE_ROWS; row++)
        fprintf(out, "%6.1f%% %12lu  %-*s  %s\n", percent(row->weight, total), row->weight, last_width,
                escaped(arena, row->last->text, SYNTAX_LINE),
                row->frame ? escaped(arena, row->frame->text, SYNTAX_LINE) : "-");
}

void report_time(const CallTree *tree, FILE *out)
{
    SCOPED_ARENA(arena);
    uint64_t total;
    Rows rows = rows_of(&arena, tree, &total);
    fprintf(out, "CPU time by tier: %lu samples of %.3f s\n", total, (double)clock() / CLOCKS_PER_SEC);
    for (Activity activity = 0; activity < ACTIVITY_COUNT; activity++) {
        uint64_t weight = 0;
        VEC_EACH(row, rows)
            weight += strcmp(row->last->text, activity_labels[activity]) == 0 ? row->weight : 0;
        if (weight)
            fprintf(out, "%6.1f%% %12lu  %s\n", percent(weight, total), weight, activity_labels[activity]);
    }
    if (compiler_busy_nanos())
        fprintf(out, "GCC runs in other processes and is not sampled. With it, compiling took %.3f s.\n",
                (double)compiler_busy_nanos() / 1e9);
    fputs("\nCPU time by method, without its callees:\n", out);
    print_rows(&arena, rows, total, (int)strlen(activity_labels[ACTIVITY_INTERPRETER]), out);
}

void report_allocation(const CallTree *tree, FILE *out)
{
    enum { CLASS_WIDTH = 32 };
    SCOPED_ARENA(arena);
    uint64_t total;
    Rows rows = rows_of(&arena, tree, &total);
    fprintf(out, "\nAllocation by site: about %lu bytes, from a sample in every %ld\n", total,
            flags.AllocationProfileInterval);
    print_rows(&arena, rows, total, CLASS_WIDTH, out);
}
