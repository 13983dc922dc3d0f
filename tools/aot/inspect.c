/* The commands that read or delete a cache. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/aot/aot.h"
#include "vm/store/database.h"
#include "vm/store/environment.h"
#include "vm/store/place.h"

enum { PATIENCE_MILLIS = 10000 };

typedef enum { ENTRY_USABLE, ENTRY_STALE, ENTRY_DAMAGED, ENTRY_STATE_COUNT } EntryState;

typedef struct {
    const char *kind, *label;
    size_t size_bytes;
    EntryState state;
} Entry;

/* All in memory, so that a slow reader of the output holds no lock. */
typedef struct {
    DatabaseResult result;
    int64_t environment;
    VEC(Entry) entries; /* by kind and label */
    uint32_t counts[ENTRY_STATE_COUNT];
} Contents;

/* A class's name may hold any character. */
static const char *printable(const char *text)
{
    char *copy = arena_printf(&arena, "%s", text);
    for (char *next = copy; *next; next++)
        if ((uint8_t)*next < ' ' || *next == '\x7f')
            *next = '?';
    return copy;
}

static void add_entry(const Row *row, bool is_sound, void *context)
{
    Contents *contents = context;
    EntryState state = !is_sound                                   ? ENTRY_DAMAGED
                       : row->environment == contents->environment ? ENTRY_USABLE
                                                                   : ENTRY_STALE;
    contents->counts[state]++;
    VEC_PUSH(&arena, contents->entries, (Entry){printable(row->kind), printable(row->label), row->size_bytes, state});
}

static int compare_entries(const void *left, const void *right)
{
    const Entry *a = left, *b = right;
    int by_kind = strcmp(a->kind, b->kind);
    return by_kind ? by_kind : strcmp(a->label, b->label);
}

static Contents read_contents(Cache cache, bool checks_structure)
{
    Contents contents = {.environment = (int64_t)environment_hash_of_home(find_java_home()).low};
    Database *database = NULL;
    int64_t start_nanos = monotonic_nanos();
    do
        contents.result = database_open(cache.path, DATABASE_READ, &database);
    while (contents.result == DATABASE_BUSY && (monotonic_nanos() - start_nanos) / 1000000 < PATIENCE_MILLIS);
    if (database) {
        database_set_patience(database, PATIENCE_MILLIS);
        contents.result = database_each(database, add_entry, &contents);
    }
    if (contents.result == DATABASE_OK && checks_structure)
        contents.result = database_check_structure(database);
    database_close(database);
    if (contents.entries.count)
        qsort(contents.entries.items, contents.entries.count, sizeof(Entry), compare_entries);
    return contents;
}

static void print_totals(FILE *out, Cache cache, const Contents *contents)
{
    struct stat status = {0};
    stat(cache.path, &status);
    fprintf(out, "%s: %u entries, %.1f MB\n", cache.path, contents->entries.count, (double)status.st_size / (1 << 20));
    for (uint32_t next = 0; next < contents->entries.count;) {
        const char *kind = contents->entries.items[next].kind;
        size_t count = 0, size_bytes = 0;
        for (; next < contents->entries.count && strcmp(contents->entries.items[next].kind, kind) == 0; next++) {
            bool is_usable = contents->entries.items[next].state == ENTRY_USABLE;
            count += is_usable;
            size_bytes += is_usable ? contents->entries.items[next].size_bytes : 0;
        }
        if (count)
            fprintf(out, "  %-8s %7zu entries %9zu KB\n", kind, count, (size_bytes + 1023) >> 10);
    }
    if (contents->counts[ENTRY_STALE])
        fprintf(out, "  stale    %7u entries, from another build of kiln, another JDK or another CPU\n",
                contents->counts[ENTRY_STALE]);
    if (contents->counts[ENTRY_DAMAGED])
        fprintf(out, "  damaged  %7u entries, which kiln ignores\n", contents->counts[ENTRY_DAMAGED]);
}

void cache_print_summary(Cache cache)
{
    Contents contents = place_file_problem(cache.path) ? (Contents){0} : read_contents(cache, false);
    if (contents.entries.count)
        print_totals(stderr, cache, &contents);
}

void cache_require_private(Cache cache)
{
    const char *problem = cache.folder ? place_folder_problem(cache.folder) : NULL;
    if (problem)
        fail("kiln does not use the cache %s: %s", cache.folder, problem);
    if ((problem = place_file_problem(cache.path)))
        fail("kiln does not use the cache %s: %s", cache.path, problem);
}

static Contents read_or_fail(Cache cache, bool checks_structure)
{
    cache_require_private(cache);
    Contents contents = read_contents(cache, checks_structure);
    /* A folder that no run has written to yet is an empty cache. */
    if (contents.result != DATABASE_OK && (contents.result != DATABASE_ABSENT || !cache.folder))
        fail("cannot use the cache %s: %s", cache.path, database_result_text(contents.result));
    return contents;
}

static void print_entry(const Entry *entry)
{
    static const char *const remarks[] = {"", "  (stale)", "  (damaged)"};
    printf("%-8s %8zu  %s%s\n", entry->kind, entry->size_bytes, entry->label, remarks[entry->state]);
}

int command_list(Invocation *invocation)
{
    Contents contents = read_or_fail(invocation->cache, false);
    if (!invocation->only_summary)
        VEC_EACH(entry, contents.entries)
            print_entry(entry);
    if (!invocation->is_quiet)
        print_totals(stdout, invocation->cache, &contents);
    return 0;
}

int command_verify(Invocation *invocation)
{
    Cache cache = invocation->cache;
    Contents contents = read_or_fail(cache, true);
    VEC_EACH(entry, contents.entries)
        if (entry->state == ENTRY_DAMAGED)
            print_entry(entry);
    if (!invocation->is_quiet)
        print_totals(stdout, cache, &contents);
    if (contents.counts[ENTRY_DAMAGED])
        fail("%s has damaged entries; `kiln-aot clear` removes it", cache.path);
    if (contents.counts[ENTRY_STALE] && !contents.counts[ENTRY_USABLE])
        fail("%s is sound but stale: this kiln can use none of it", cache.path);
    if (!invocation->is_quiet)
        puts("OK: all checksums are right");
    return 0;
}

/* Of a folder, only the cache's own files go, since the user may keep others there. */
int command_clear(Invocation *invocation)
{
    Cache cache = invocation->cache;
    struct stat status;
    bool exists = lstat(cache.path, &status) == 0;
    if (!exists && errno != ENOENT)
        fail("%s: %s", cache.path, strerror(errno));
    if (!cache.folder && !database_is_recognized(cache.path))
        fail("%s is not a cache of kiln's, so it stays", cache.path);
    if (!place_delete_file(cache.path))
        fail("cannot delete %s: %s", cache.path, strerror(errno));
    if (!invocation->is_quiet)
        printf(exists ? "Deleted %s\n" : "%s does not exist, so the cache is empty already\n", cache.path);
    return 0;
}
