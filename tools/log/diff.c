/* kiln-log diff: the methods that two runs compiled differently. */
#include <string.h>

#include "tools/log/commands.h"
#include "tools/log/methods.h"
#include "vm/events/text.h"

/* The rows of one table of a method's compilations. One with an OSR entry counts only if both runs have that entry,
 * or they have none in common; whether a loop was entered so depends mostly on timing. */
static json_t *gather(json_t *method, json_t *other, const char *table)
{
    SCOPED_ARENA(arena);
    json_t *code = json_object_get(method, "code"), *other_code = json_object_get(other, "code"), *rows = json_object();
    const char **entries = table_keys(&arena, code, NULL);
    bool has_common = false;
    for (const char **entry = entries; *entry; entry++)
        has_common |= json_object_get(other_code, *entry) != NULL;
    for (const char **entry = entries; *entry; entry++) {
        json_t *own = json_object_get(json_object_get(code, *entry), table);
        bool is_osr = strcmp(*entry, "-1") != 0;
        for (const char **key = table_keys(&arena, own, NULL);
             *key && (!has_common || json_object_get(other_code, *entry)); key++)
            json_object_set(rows, has_common && is_osr ? arena_printf(&arena, "%s, in OSR @ %s", *key, *entry) : *key,
                            json_object_get(own, *key));
    }
    return rows;
}

/* Each gives the words for a row, which is NULL in a run that lacks it. */
typedef const char *Describer(Arena *arena, const json_t *row);

static const char *describe_call(Arena *arena, const json_t *row)
{
    int64_t inlined = event_integer(row, "inlined"), refused = event_integer(row, "refused");
    if (inlined && refused)
        return arena_printf(arena, "inlined in %ld of %ld places", inlined, inlined + refused);
    return inlined   ? "inlined"
           : refused ? arena_printf(arena, "called (%s)", event_text(arena, row, "reason"))
                     : "absent";
}

static const char *describe_allocation(UNUSED Arena *arena, const json_t *row)
{
    return event_integer(row, "moved") ? "moved to rarer paths" : row ? "eliminated" : "not eliminated";
}

static const char *describe_count(Arena *arena, const json_t *row)
{
    return arena_printf(arena, "%lld", json_integer_value(row));
}

/* Returns how many rows differ. A reason, in brackets, does not make a difference. */
static size_t compare_rows(Text *report, const char *title, json_t *before, json_t *after, Describer *describe)
{
    SCOPED_ARENA(arena);
    size_t count = 0;
    for (const char **key = table_keys(&arena, before, after); *key; key++) {
        const char *was = describe(&arena, json_object_get(before, *key)),
                   *is = describe(&arena, json_object_get(after, *key));
        if (strncmp(was, is, strcspn(was, "(") + 1) == 0)
            continue;
        count++;
        if (report)
            text_printf(report, "  %s: %s: %s -> %s\n", title, *key, was, is);
    }
    return count;
}

static size_t compare_code(Text *report, const char *table, json_t *before, json_t *after, Describer *describe)
{
    json_t *was = gather(before, after, table), *is = gather(after, before, table);
    size_t count = compare_rows(report, table, was, is, describe);
    json_decref(was);
    json_decref(is);
    return count;
}

static void compare_method(Text *report, json_t *before, json_t *after)
{
    int64_t was = event_integer(before, "tier"), is = event_integer(after, "tier");
    if (was != is)
        text_printf(report, "  tier: %ld -> %ld\n", was, is);
    /* Between tiers nearly every call differs. */
    size_t calls = compare_code(was == is ? report : NULL, "inlining", before, after, describe_call);
    if (was != is && calls)
        text_printf(report, "  inlining: %zu %s\n", calls, calls == 1 ? "call differs" : "calls differ");
    compare_code(report, "allocations", before, after, describe_allocation);
    compare_rows(report, "deoptimizations", json_object_get(before, "deoptimizations"),
                 json_object_get(after, "deoptimizations"), describe_count);
    compare_rows(report, "invalidations", json_object_get(before, "invalidations"),
                 json_object_get(after, "invalidations"), describe_count);
}

int diff_command(const char *before, const char *after, const char *filter)
{
    Methods first = methods_new(), second = methods_new();
    if (!log_read(before, methods_add_event, &first) || !log_read(after, methods_add_event, &second))
        return STATUS_TROUBLE;
    SCOPED_ARENA(arena);
    size_t compared = 0, different = 0;
    for (const char **name = table_keys(&arena, first.methods, second.methods); *name; name++) {
        if (!strstr(*name, filter))
            continue;
        SCOPED_TEXT(report);
        compare_method(&report, json_object_get(first.methods, *name), json_object_get(second.methods, *name));
        if (report.length)
            printf("%s\n%s", *name, report.chars);
        compared++;
        different += report.length > 0;
    }
    printf("%zu of %zu compiled methods differ\n", different, compared);
    return different ? STATUS_DIFFERENT : STATUS_SAME;
}
