#include "vm/store/writer.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "vm/base/helper_thread.h"
#include "vm/flags/flags.h"
#include "vm/store/place.h"
#include "vm/store/store.h"

enum {
    GATHER_MILLIS = 400,
    PATIENCE_MILLIS = 10000,
    PATIENCE_AT_EXIT_MILLIS = 300,
    EAGER_BYTES = 1 << 20, /* a batch of this size is written at once, which keeps commits short */
    MOST_PENDING_BYTES = 64 << 20,
};

typedef struct {
    ChangeType type;
    Row row;
} Change;

typedef struct {
    Arena arena;
    VEC(Change) changes;
    size_t size_bytes;
} Batch;

WriterCounts writer_counts;
static const StoreSettings *settings;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static Batch pending;
static uint64_t added_count, done_count, awaited_count; /* of changes, since the start */
static bool is_started, is_hurried, is_closed;
static Database *database; /* only the writer uses it, and sets it under the lock */

void writer_init(const StoreSettings *chosen)
{
    settings = chosen;
}

static void set_patience(void)
{
    if (database)
        database_set_patience(database, is_hurried ? PATIENCE_AT_EXIT_MILLIS : PATIENCE_MILLIS);
}

static void replace_database(Database *next)
{
    pthread_mutex_lock(&lock);
    Database *earlier = database;
    database = next;
    set_patience();
    pthread_mutex_unlock(&lock);
    database_close(earlier);
}

static void start_over(void)
{
    replace_database(NULL);
    place_delete_file(settings->path);
}

/* Evicting that much would take longer than a short run lasts. */
static bool is_far_over_limit(void)
{
    struct stat status;
    return stat(settings->path, &status) == 0 && status.st_size - flags.DiskCacheSize > MOST_PENDING_BYTES;
}

static DatabaseResult open_for_writing(void)
{
    if (database && !database_has_moved(database))
        return DATABASE_OK;
    if (settings->folder && (!place_make_folder(settings->folder) || place_folder_problem(settings->folder)))
        return DATABASE_FAILED;
    if (place_file_problem(settings->path))
        return DATABASE_FAILED;
    if (is_far_over_limit())
        start_over();
    Database *opened = NULL;
    DatabaseResult result = database_open(settings->path, DATABASE_WRITE, &opened);
    replace_database(opened);
    return result;
}

static DatabaseResult try_writing(const Batch *batch)
{
    DatabaseResult result = open_for_writing();
    if (result != DATABASE_OK)
        return result;
    uint32_t written = 0;
    database_begin(database);
    VEC_EACH(change, batch->changes) {
        written += change->type == CHANGE_PUT;
        if (change->type == CHANGE_PUT)
            database_put(database, &change->row);
        else if (change->type == CHANGE_TOUCH)
            database_touch(database, change->row.name, change->row.used_seconds);
    }
    uint32_t evicted = database_evict(database, flags.DiskCacheSize);
    result = database_commit(database);
    if (result == DATABASE_OK) {
        writer_counts.written += written;
        writer_counts.evicted += evicted;
        writer_counts.commits++;
    }
    return result;
}

/* Opening waits only briefly for a lock, and so does a writer that would otherwise deadlock with another. */
static bool is_worth_another_try(int64_t started_nanos)
{
    pthread_mutex_lock(&lock);
    bool is_worth_it = !database && !is_hurried;
    pthread_mutex_unlock(&lock);
    return is_worth_it && (monotonic_nanos() - started_nanos) / 1000000 < PATIENCE_MILLIS;
}

static void write_batch(const Batch *batch)
{
    VEC_EACH(change, batch->changes)
        if (change->type == CHANGE_START_OVER)
            start_over();
    int64_t started_nanos = monotonic_nanos();
    DatabaseResult result = try_writing(batch);
    while (result == DATABASE_BUSY && is_worth_another_try(started_nanos))
        result = try_writing(batch);
    if (result == DATABASE_DAMAGED) {
        start_over();
        result = try_writing(batch);
    } else if (result == DATABASE_FAILED && database && database_has_moved(database)) {
        result = try_writing(batch); /* the cache was cleared in mid-write */
    }
    if (result != DATABASE_OK)
        writer_counts.dropped += batch->changes.count;
    if (result != DATABASE_OK && (result != DATABASE_BUSY || settings->is_training))
        writer_counts.failure = result;
}

static Batch take_batch(void)
{
    while (!pending.changes.count)
        pthread_cond_wait(&changed, &lock);
    int64_t due_nanos = monotonic_nanos() + GATHER_MILLIS * INT64_C(1000000);
    struct timespec due = {due_nanos / 1000000000, due_nanos % 1000000000};
    while (awaited_count <= done_count && pending.size_bytes < EAGER_BYTES)
        if (pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, &due) != 0)
            break;
    Batch batch = pending;
    pending = (Batch){0};
    return batch;
}

static void *run_writer(UNUSED void *argument)
{
    pthread_mutex_lock(&lock);
    for (;;) {
        Batch batch = take_batch();
        pthread_mutex_unlock(&lock);
        write_batch(&batch);
        arena_free(&batch.arena);
        pthread_mutex_lock(&lock);
        done_count += batch.changes.count;
        pthread_cond_broadcast(&changed);
    }
    return NULL;
}

void writer_add(ChangeType type, const Row *row)
{
    pthread_mutex_lock(&lock);
    if (!is_started && !is_closed)
        is_started = helper_thread_start("kiln store", run_writer, NULL);
    bool fits = pending.size_bytes + row->size_bytes <= MOST_PENDING_BYTES &&
                (int64_t)row->size_bytes < flags.DiskCacheSize / 2;
    if (is_started && !is_closed && fits) {
        Change change = {type, *row};
        if (type == CHANGE_PUT) {
            change.row.label = arena_printf(&pending.arena, "%s", row->label);
            change.row.bytes = arena_copy(&pending.arena, row->bytes, row->size_bytes);
        }
        VEC_PUSH(&pending.arena, pending.changes, change);
        pending.size_bytes += sizeof change + row->size_bytes;
        added_count++;
        if (pending.changes.count == 1 || pending.size_bytes >= EAGER_BYTES)
            pthread_cond_broadcast(&changed);
    } else {
        writer_counts.dropped++;
    }
    pthread_mutex_unlock(&lock);
}

void writer_flush(void)
{
    pthread_mutex_lock(&lock);
    uint64_t goal = awaited_count = added_count;
    pthread_cond_broadcast(&changed);
    while (done_count < goal)
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
}

void writer_hurry(void)
{
    pthread_mutex_lock(&lock);
    is_hurried = !store_is_training();
    set_patience();
    pthread_mutex_unlock(&lock);
}

void writer_close(void)
{
    pthread_mutex_lock(&lock);
    is_closed = true;
    pthread_mutex_unlock(&lock);
    writer_flush();
}
