#include "vm/store/store.h"

#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "vm/flags/flags.h"
#include "vm/store/classes/saved_class.h"
#include "vm/store/environment.h"
#include "vm/store/place.h"
#include "vm/store/reader.h"
#include "vm/store/writer.h"

/* An entry's time of use is renewed only when it is this old, so that most warm runs write nothing. */
enum { TOUCH_AFTER_SECONDS = 3600 };

#define AS_STORE_KIND_TEXT(name, text) text,
static const char *const kind_texts[] = {FOR_EACH_STORE_KIND(AS_STORE_KIND_TEXT)};

static StoreSettings settings;
static const char *java_home;
static bool is_warm;
static int64_t start_nanos;

static struct {
    _Atomic uint32_t hits, shipped_hits, misses, puts;
} counts[STORE_KIND_COUNT];

void store_init(const char *home, const char *command, bool use_shipped)
{
    static Arena arena;
    java_home = home;
    settings = store_settings_choose(home, command);
    writer_init(&settings);
    is_warm = settings.path && access(settings.path, R_OK) == 0;
    reader_init(settings.path, is_warm,
                use_shipped ? arena_printf(&arena, "%s/" SHIPPED_FILE_NAME, environment_vm_folder()) : NULL);
    start_nanos = monotonic_nanos();
}

bool store_uses_disk_cache(void)
{
    return settings.path != NULL;
}

bool store_is_readable(void)
{
    return reader_may_find();
}

bool store_is_warm(void)
{
    return is_warm;
}

bool store_is_writable(void)
{
    return settings.is_writable && writer_counts.failure == DATABASE_OK;
}

bool store_is_training(void)
{
    return settings.is_training;
}

static Hash environment;

static void find_environment(void)
{
    environment = environment_hash(java_home);
}

static Row row_for(StoreKind kind, Hash key)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_environment);
    return (Row){
        .name = hash_extend_text(hash_extend(environment, &key, sizeof key), kind_texts[kind]),
        .environment = (int64_t)environment.low,
        .used_seconds = time(NULL),
        .kind = kind_texts[kind],
    };
}

StoreEntry store_peek(StoreKind kind, Hash key)
{
    if (!store_is_readable())
        return (StoreEntry){0};
    Row wanted = row_for(kind, key), found;
    Finding finding = reader_get(wanted.name, &found);
    if (finding == FOUND_NOWHERE)
        return (StoreEntry){0};
    if (finding == FOUND_IN_CACHE && found.used_seconds < wanted.used_seconds - TOUCH_AFTER_SECONDS &&
        store_is_writable())
        writer_add(CHANGE_TOUCH, &wanted);
    return (StoreEntry){(void *)found.bytes, found.size_bytes, finding == FOUND_SHIPPED};
}

StoreEntry store_get(StoreKind kind, Hash key)
{
    StoreEntry entry = store_peek(kind, key);
    ++*(!entry.bytes ? &counts[kind].misses : entry.is_shipped ? &counts[kind].shipped_hits : &counts[kind].hits);
    return entry;
}

void store_put(StoreKind kind, Hash key, const char *label, const void *bytes, size_t size_bytes)
{
    if (!store_is_writable())
        return;
    Row row = row_for(kind, key);
    row.label = label ? label : "";
    row.bytes = bytes;
    row.size_bytes = size_bytes;
    counts[kind].puts++;
    writer_add(CHANGE_PUT, &row);
}

void store_flush(void)
{
    writer_flush();
}

static void print_counts(void)
{
    printf("disk cache: %s\n", settings.path ? settings.path : "off");
    for (StoreKind kind = 0; kind < STORE_KIND_COUNT; kind++)
        printf("disk cache: %-8s %6u hits %6u shipped %6u misses %6u puts\n", kind_texts[kind], counts[kind].hits,
               counts[kind].shipped_hits, counts[kind].misses, counts[kind].puts);
    printf("disk cache: %u written, %u dropped, %u evicted\n", writer_counts.written, writer_counts.dropped,
           writer_counts.evicted);
    if (writer_counts.failure != DATABASE_OK)
        printf("disk cache: gave up writing: %s\n", database_result_text(writer_counts.failure));
}

bool store_close(void)
{
    writer_hurry();
    reader_stop_holding();
    saved_classes_finish((monotonic_nanos() - start_nanos) / 1000000);
    if (settings.is_training)
        writer_add(CHANGE_TOUCH, &(Row){0}); /* so that even a run that put nothing leaves a cache */
    writer_close();
    if (flags.PrintDiskCache)
        print_counts();
    if (!settings.is_training || writer_counts.failure == DATABASE_OK)
        return true;
    warn_user("the cache %s is incomplete: %s", settings.path, database_result_text(writer_counts.failure));
    return false;
}
