/* kiln-log summary: one log on one screen. */
#include <stdlib.h>
#include <string.h>

#include "tools/log/commands.h"
#include "tools/log/methods.h"

enum { FIRST_TIER = 2, LAST_TIER = 4, TOP_ROWS = 10 };

typedef struct {
    Methods methods;
    json_t *totals; /* by kind of event, or by kind and tier: {"count", "nanos", "bytes", "reused"} */
    int64_t end_nanos;
} Summary;

static void add_to_total(json_t *total, Arena *arena, const json_t *event)
{
    const char *origin = event_text(arena, event, "origin");
    table_add(total, "count", 1);
    table_add(total, "nanos", event_integer(event, "duration_nanos") ?: event_integer(event, "pause_nanos"));
    table_add(total, "bytes", event_integer(event, "code_bytes"));
    table_add(total, "reused", *origin && strcmp(origin, "this_run") != 0);
}

static void add_event(json_t *event, void *context)
{
    Summary *summary = context;
    SCOPED_ARENA(arena);
    methods_add_event(event, &summary->methods);
    summary->end_nanos = event_integer(event, "time_nanos");
    const char *kind = event_text(&arena, event, "event");
    if (event_is(event, "install") || event_is(event, "compile_step") || event_is(event, "compile_batch"))
        kind = arena_printf(&arena, "%s %ld", kind, event_integer(event, "tier"));
    add_to_total(table_at(summary->totals, kind), &arena, event);
}

static int64_t total(const Summary *summary, const char *kind, const char *measure)
{
    return event_integer(json_object_get(summary->totals, kind), measure);
}

static double millis(const Summary *summary, const char *kind)
{
    return (double)total(summary, kind, "nanos") / 1e6;
}

static void print_totals(Arena *arena, const Summary *s)
{
    printf("run              %.3f s%s\n", (double)s->end_nanos / 1e9,
           total(s, "vm_end", "count") ? "" : ", and the log is cut short");
    printf("classes          %ld, %ld from the snapshot or the disk cache\n", total(s, "class_load", "count"),
           total(s, "class_load", "reused"));
    for (int tier = FIRST_TIER; tier <= LAST_TIER; tier++) {
        const char *installs = arena_printf(arena, "install %d", tier);
        printf("tier %d           %ld installs, %ld KB", tier, total(s, installs, "count"),
               total(s, installs, "bytes") >> 10);
        if (tier > FIRST_TIER)
            printf(", %ld made in an earlier run; %.1f ms in kiln's steps, %.1f ms in GCC",
                   total(s, installs, "reused"), millis(s, arena_printf(arena, "compile_step %d", tier)),
                   millis(s, arena_printf(arena, "compile_batch %d", tier)));
        putchar('\n');
    }
    printf("not compiled     %ld failed, %ld dropped\n", total(s, "compile_fail", "count"),
           total(s, "compile_drop", "count"));
    printf("allocations      %ld eliminated or moved\n", total(s, "elimination", "count"));
    printf("deoptimizations  %ld\n", total(s, "deoptimization", "count"));
    printf("collections      %ld, %.1f ms\n", total(s, "collection", "count"), millis(s, "collection"));
    printf("safepoints       %ld, %.1f ms\n", total(s, "safepoint", "count"), millis(s, "safepoint"));
}

typedef struct {
    int64_t count;
    const char *text;
} Row;
typedef VEC(Row) Rows;

static int compare_rows(const void *a, const void *b)
{
    const Row *left = a, *right = b;
    return left->count != right->count ? (left->count < right->count ? 1 : -1) : strcmp(left->text, right->text);
}

static void print_top(const char *title, Rows rows)
{
    if (!rows.count)
        return;
    qsort(rows.items, rows.count, sizeof(Row), compare_rows);
    printf("\n%s\n", title);
    for (uint32_t i = 0; i < rows.count && i < TOP_ROWS; i++)
        printf("%8ld  %s\n", rows.items[i].count, rows.items[i].text);
    if (rows.count > TOP_ROWS)
        printf("          and %u more\n", rows.count - TOP_ROWS);
}

static void add_rows(Arena *arena, Rows *rows, const char *method, json_t *counts)
{
    for (const char **key = table_keys(arena, counts, NULL); *key; key++)
        VEC_PUSH(arena, *rows, (Row){event_integer(counts, *key), arena_printf(arena, "%s: %s", method, *key)});
}

int summary_command(const char *log, const char *filter)
{
    Summary summary = {methods_new(), json_object(), 0};
    if (!log_read(log, add_event, &summary))
        return STATUS_TROUBLE;
    SCOPED_ARENA(arena);
    print_totals(&arena, &summary);
    Rows compiled = {0}, deoptimized = {0}, invalidated = {0};
    for (const char **name = table_keys(&arena, summary.methods.methods, NULL); *name; name++) {
        if (!strstr(*name, filter))
            continue;
        json_t *method = json_object_get(summary.methods.methods, *name);
        if (event_integer(method, "compiles"))
            VEC_PUSH(&arena, compiled,
                     (Row){event_integer(method, "compiles"),
                           arena_printf(&arena, "%s, up to tier %ld", *name, event_integer(method, "tier"))});
        add_rows(&arena, &deoptimized, *name, json_object_get(method, "deoptimizations"));
        add_rows(&arena, &invalidated, *name, json_object_get(method, "invalidations"));
    }
    print_top("Compiled most often:", compiled);
    print_top("Deoptimized most often:", deoptimized);
    print_top("Invalidated most often:", invalidated);
    return STATUS_SAME;
}
