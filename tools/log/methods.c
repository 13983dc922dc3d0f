#include "tools/log/methods.h"

#include <stdlib.h>
#include <string.h>

#include "vm/events/text.h"

enum { ADDRESS_DIGITS = 16 };

Methods methods_new(void)
{
    return (Methods){json_object(), json_object(), json_object(), {0}};
}

json_t *table_at(json_t *table, const char *key)
{
    if (!json_object_get(table, key))
        json_object_set_new(table, key, json_object());
    return json_object_get(table, key);
}

void table_add(json_t *table, const char *key, int64_t amount)
{
    int64_t sum;
    json_object_set_new(
        table, key, json_integer(__builtin_add_overflow(event_integer(table, key), amount, &sum) ? INT64_MAX : sum));
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char **table_keys(Arena *arena, json_t *a, json_t *b)
{
    const char **keys = ARENA_NEW(arena, const char *, json_object_size(a) + json_object_size(b) + 1);
    size_t count = 0;
    for (void *item = json_object_iter(a); item; item = json_object_iter_next(a, item))
        keys[count++] = json_object_iter_key(item);
    for (void *item = json_object_iter(b); item; item = json_object_iter_next(b, item))
        if (!json_object_get(a, json_object_iter_key(item)))
            keys[count++] = json_object_iter_key(item);
    qsort(keys, count, sizeof *keys, compare_keys);
    return keys;
}

static char *printable(Arena *arena, const json_t *event, const char *key)
{
    return escaped(arena, event_text(arena, event, key), SYNTAX_LINE);
}

/* Just after the first address in a name, or NULL. */
static char *address_end(char *name)
{
    for (char *at = name; (at = strstr(at, "0x")); at++)
        if (strspn(at + strlen("0x"), "0123456789abcdef") >= ADDRESS_DIGITS)
            return at + strlen("0x") + ADDRESS_DIGITS;
    return NULL;
}

/* Of a class or a method. If the log has no class loads, the address is merely dropped. */
static char *stable_name(Arena *arena, const Methods *m, const json_t *event, const char *key)
{
    char *name = printable(arena, event, key);
    if (!address_end(name))
        return name;
    const char *member = strstr(name, "::") ?: name + strlen(name);
    const char *stable = json_string_value(json_object_getn(m->stable_classes, name, member - name));
    if (stable)
        name = arena_printf(arena, "%s%s", stable, member);
    for (char *end = name; (end = address_end(end));) {
        memmove(end - ADDRESS_DIGITS, end, strlen(end) + 1);
        end -= ADDRESS_DIGITS;
    }
    return name;
}

static json_t *compilation_of(Arena *arena, const Methods *m, const json_t *event)
{
    return table_at(m->compilations, arena_printf(arena, "%ld", event_integer(event, "id")));
}

static json_t *method_of(Arena *arena, const Methods *m, const json_t *event)
{
    return table_at(m->methods, stable_name(arena, m, event, "method"));
}

static void add_install(Arena *arena, const Methods *m, const json_t *event)
{
    json_t *method = method_of(arena, m, event), *compilation = compilation_of(arena, m, event);
    int64_t tier = event_integer(event, "tier");
    table_add(method, "compiles", tier > 2);
    if (tier < event_integer(method, "tier"))
        return;
    if (tier > event_integer(method, "tier"))
        json_object_del(method, "code");
    json_object_set_new(method, "tier", json_integer(tier));
    json_object_set(table_at(method, "code"), arena_printf(arena, "%ld", event_integer(event, "osr_bci")), compilation);
}

static void add_inlining(Arena *arena, Methods *m, const json_t *event)
{
    int64_t depth = event_integer(event, "depth");
    while (m->call_chain.count && m->call_chain.count >= depth)
        json_decref(VEC_POP(m->call_chain));
    const char *callee = stable_name(arena, m, event, "callee");
    const char *caller = m->call_chain.count ? json_string_value(VEC_LAST(m->call_chain)) : NULL;
    const char *call =
        arena_printf(arena, "%s at %s%s@ %ld", callee, caller ?: "", caller ? " " : "", event_integer(event, "bci"));
    VEC_PUSH(NULL, m->call_chain, json_stringn(callee, strcspn(callee, "(")));
    json_t *verdict = table_at(table_at(compilation_of(arena, m, event), "inlining"), call);
    bool is_inlined = json_is_true(json_object_get(event, "inlined"));
    table_add(verdict, is_inlined ? "inlined" : "refused", 1);
    if (!is_inlined)
        json_object_set_new(verdict, "reason", json_string(printable(arena, event, "reason")));
}

static char *place_of(Arena *arena, const Methods *m, const json_t *event)
{
    const char *scope = stable_name(arena, m, event, "scope");
    return arena_printf(arena, "%.*s @ %ld", (int)strcspn(scope, "("), scope, event_integer(event, "bci"));
}

void methods_add_event(json_t *event, void *methods)
{
    Methods *m = methods;
    SCOPED_ARENA(arena);
    if (event_is(event, "class_load") && json_object_get(event, "stable_class")) {
        json_object_set_new(m->stable_classes, printable(&arena, event, "class"),
                            json_string(printable(&arena, event, "stable_class")));
    } else if (event_is(event, "install")) {
        add_install(&arena, m, event);
    } else if (event_is(event, "inlining")) {
        add_inlining(&arena, m, event);
    } else if (event_is(event, "elimination")) {
        const char *allocation =
            arena_printf(&arena, "%s at %s", stable_name(&arena, m, event, "class"), place_of(&arena, m, event));
        table_add(table_at(table_at(compilation_of(&arena, m, event), "allocations"), allocation),
                  event_integer(event, "places") ? "moved" : "eliminated", 1);
    } else if (event_is(event, "invalidation")) {
        const char *assumption = arena_printf(&arena, "%s, %s", printable(&arena, event, "assumption"),
                                              stable_name(&arena, m, event, "subject"));
        table_add(table_at(method_of(&arena, m, event), "invalidations"), assumption, 1);
    } else if (event_is(event, "deoptimization")) {
        const char *reason = printable(&arena, event, "reason");
        if (strcmp(reason, "tier_up") != 0) /* that is how a loop reaches better code, and no failure */
            table_add(table_at(method_of(&arena, m, event), "deoptimizations"),
                      arena_printf(&arena, "%s at %s", reason, place_of(&arena, m, event)), 1);
    }
}
