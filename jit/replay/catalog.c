#include "jit/replay/catalog.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jit/plugin/loader.h"
#include "jit/replay/stored_code.h"
#include "vm/base/table.h"
#include "vm/events/names.h"
#include "vm/flags/compile_commands.h"
#include "vm/flags/flags.h"
#include "vm/link/loader.h"
#include "vm/thread/safepoint.h"

enum { OWN, LIBRARIES, JDK, CATALOG_COUNT };
enum {
    STORED_LISTING_BYTES = offsetof(Listing, catalog),
    MOST_UNUSED_RUNS = 16,
    MOST_LISTINGS = 100000,
    SAVING_NANOS = 1000 * 1000 * 1000, /* between two saves, for a run that will be killed */
};

static const char *program_command, *program_class_path;
static Hash keys[CATALOG_COUNT];

/* The first table, by class, does not change once it is loaded. The second is the own catalog as it will be saved. */
static VmMutex lock = VM_MUTEX_INITIALIZER;
static Arena listings_arena;
static Table inherited, own;
static _Atomic bool is_loaded;
static bool has_changed;
static int64_t saved_nanos;

typedef struct {
    StoreKind kind;
    Hash key;
    StoreEntry entry;
} Lookup;

static void look_up(void *argument)
{
    Lookup *lookup = argument;
    lookup->entry = store_get(lookup->kind, lookup->key);
}

StoreEntry store_get_safely(Thread *t, StoreKind kind, Hash key)
{
    Lookup lookup = {kind, .key = key};
    safepoint_run_safe(t, look_up, &lookup);
    return lookup.entry;
}

void catalogs_name_program(const char *command, const char *class_path)
{
    program_command = command ? command : "";
    program_class_path = class_path ? class_path : "";
}

/* Every flag that has a say in what is compiled, or how. */
static Hash hash_of_settings(void)
{
    Hash hash = hash_extend(compile_commands_hash(), &(uint64_t){plugins_hash()}, sizeof(uint64_t));
#define HASH_STRING(value) hash_extend_text(hash, value)
#define HASH_NUMBER(value) hash_extend(hash, &(value), sizeof(value))
#define HASH_BOOL HASH_NUMBER
#define HASH_INT HASH_NUMBER
#define HASH_SIZE HASH_NUMBER
#define HASH_DOUBLE HASH_NUMBER
#define AS_HASH_STEP(type, name, ...) hash = HASH_##type(flags.name);
    FOR_EACH_OPTIMIZER_FLAG(AS_HASH_STEP)
    FOR_EACH_TIERS_FLAG(AS_HASH_STEP)
    AS_HASH_STEP(INT, DeoptimizeEvery, )
    AS_HASH_STEP(BOOL, StressHotSpots, )
    AS_HASH_STEP(STRING, ReflectionAccessor, )
    return hash;
}

/* A jar counts by its name alone, so that it may move. A folder such as "." says nothing but by its place. */
static Hash add_path(Hash hash, const char *start, size_t length)
{
    char path[PATH_MAX], real[PATH_MAX];
    snprintf(path, sizeof path, "%.*s", (int)length, start);
    const char *slash = strrchr(path, '/'), *dot = strrchr(path, '.');
    if (dot && strcmp(dot, ".jar") == 0)
        return hash_extend_text(hash, slash ? slash + 1 : path);
    return hash_extend_text(hash, realpath(length ? path : ".", real) ? real : path);
}

/* The main class or jar, the file that the source launcher runs, and the class path; never the arguments. */
static Hash add_program(Hash hash)
{
    size_t length = strcspn(program_command, " ");
    const char *second = program_command + length + (program_command[length] != '\0');
    bool names_file = memmem(program_command, length, ".jar", strlen(".jar"));
    if (!names_file)
        hash = hash_extend(hash, program_command, length);
    if (memmem(program_command, length, "SourceLauncher", strlen("SourceLauncher")))
        return add_path(hash, second, strcspn(second, " "));
    for (const char *entry = program_class_path;; entry += strcspn(entry, ":") + 1) {
        hash = add_path(hash, entry, strcspn(entry, ":"));
        if (!strchr(entry, ':'))
            return hash;
    }
}

static void choose_keys(void)
{
    Hash settings = hash_of_settings();
    keys[LIBRARIES] = hash_extend_text(settings, "libraries");
    keys[JDK] = hash_extend_text(settings, "jdk");
    keys[OWN] = flags.ProgramName     ? hash_extend_text(settings, flags.ProgramName)
                : store_is_training() ? keys[LIBRARIES]
                                      : add_program(settings);
}

static uint64_t identity_of(MethodName method, uint32_t entry_index)
{
    return mix(method_name_key(method), entry_index) | 1;
}

static Hash record_key(const Listing *listing)
{
    return hash_extend(keys[listing->catalog], listing, offsetof(Listing, tier));
}

static void inherit(Listing listing)
{
    TableEntry *first = table_enter(&inherited, listing.method.owner);
    for (Listing *other = first->pointer; other; other = other->next) {
        if (other->method.member == listing.method.member && other->entry_index == listing.entry_index) {
            listing.next = other->next;
            *other = listing.tier > other->tier ? listing : *other;
            return;
        }
    }
    listing.next = first->pointer;
    first->pointer = arena_copy(&listings_arena, &listing, sizeof listing);
}

/* Another VM may have saved the own catalog meanwhile, so that one is read again before each save. */
static void read_catalog(Thread *t, uint8_t catalog)
{
    StoreEntry entry = store_get_safely(t, STORE_INDEX, keys[catalog]);
    for (size_t offset = 0; offset + STORED_LISTING_BYTES <= entry.size_bytes; offset += STORED_LISTING_BYTES) {
        Listing listing = {.catalog = catalog};
        memcpy(&listing, (char *)entry.bytes + offset, STORED_LISTING_BYTES);
        if (!is_loaded)
            inherit(listing);
        listing.unused_runs++;
        TableEntry *kept = catalog == OWN ? table_enter(&own, identity_of(listing.method, listing.entry_index)) : NULL;
        if (kept && !kept->pointer)
            kept->pointer = arena_copy(&listings_arena, &listing, sizeof listing);
    }
    free(entry.bytes);
}

bool catalogs_load(Thread *t)
{
    vm_mutex_lock(t, &lock);
    if (!is_loaded) {
        choose_keys();
        for (uint8_t catalog = OWN; catalog < CATALOG_COUNT; catalog++)
            read_catalog(t, catalog);
        saved_nanos = monotonic_nanos();
        is_loaded = true;
    }
    vm_mutex_unlock(&lock);
    return inherited.count;
}

Listing *catalogs_list_class(ClassName name)
{
    return table_pointer(&inherited, name);
}

bool listing_is_shipped(const Listing *listing)
{
    return listing->catalog == JDK;
}

static Listing *own_listing(MethodName method, uint32_t entry_index)
{
    return table_pointer(&own, identity_of(method, entry_index));
}

const Record *listing_fetch(Thread *t, Listing *listing)
{
    if (listing->record)
        return listing->record;
    StoreEntry entry = store_get_safely(t, STORE_RECORD, record_key(listing));
    if (entry.bytes && record_is_well_formed(entry.bytes, entry.size_bytes))
        listing->record = entry.bytes;
    else
        free(entry.bytes);
    vm_mutex_lock(t, &lock);
    Listing *kept = own_listing(listing->method, listing->entry_index);
    if (kept && kept->unused_runs) { /* or this run has made it anew */
        kept->unused_runs = 0;
        kept->tier = listing->record ? kept->tier : 0;
    }
    vm_mutex_unlock(&lock);
    return listing->record;
}

static void save(Thread *t)
{
    read_catalog(t, OWN);
    char *bytes = checked_calloc(own.count, STORED_LISTING_BYTES), *end = bytes;
    TABLE_EACH(entry, own)
    {
        Listing *listing = entry->pointer;
        if (listing->tier && listing->unused_runs <= MOST_UNUSED_RUNS)
            end = mempcpy(end, listing, STORED_LISTING_BYTES);
    }
    store_put(STORE_INDEX, keys[OWN], "the records of a program", bytes, (size_t)(end - bytes));
    free(bytes);
    has_changed = false;
    saved_nanos = monotonic_nanos();
}

void catalogs_save(Thread *t)
{
    vm_mutex_lock(t, &lock);
    if (has_changed)
        save(t);
    vm_mutex_unlock(&lock);
}

/* Every program reads "jdk". Tier-4 code profiles nothing, so it must not be code that a profile of types would help.
 */
static bool suits_every_program(const Method *method, const Record *record)
{
    return method->owner->loader == boot_loader && !(record->flags & RECORD_SELECTS_BY_TYPE);
}

void catalogs_add(Thread *t, const Method *method, const Record *record)
{
    catalogs_load(t);
    if (!method_is_worth_storing(method) || (hash_equal(keys[OWN], keys[JDK]) && !suits_every_program(method, record)))
        return;
    vm_mutex_lock(t, &lock);
    Listing listing = {record->method, record->entry_index, record->tier,
                       .is_precompiled = record->flags & RECORD_ONLY_COUNTS, .catalog = OWN};
    const Listing *old = own_listing(record->method, record->entry_index);
    if (old ? old->tier <= record->tier : own.count < MOST_LISTINGS) {
        SCOPED_ARENA(arena);
        store_put(STORE_RECORD, record_key(&listing), method_label(&arena, method), record, record_size_bytes(record));
        TableEntry *entry = table_enter(&own, identity_of(record->method, record->entry_index));
        entry->pointer = entry->pointer ?: ARENA_NEW(&listings_arena, Listing, 1);
        *(Listing *)entry->pointer = listing;
        has_changed = true;
    }
    if (has_changed && monotonic_nanos() - saved_nanos > SAVING_NANOS)
        save(t);
    vm_mutex_unlock(&lock);
}
