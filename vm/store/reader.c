#include "vm/store/reader.h"

#include <pthread.h>
#include <unistd.h>

#include "vm/base/helper_thread.h"
#include "vm/store/place.h"
#include "vm/store/store.h"
#include "vm/store/writer.h"

/* Taking and dropping the file's lock is half the cost of a get. So once gets are frequent the lock is held, and a
 * thread drops it a moment later, to let writers in. */
enum { GETS_BEFORE_HOLDING = 32, HOLD_MICROS = 5000 };
enum { REOPEN_AFTER_MILLIS = 1000 };

/* A file that gets look in. */
typedef struct {
    const char *path; /* NULL if this run has no such file */
    DatabaseMode mode;
    _Atomic bool may_have_entries;
    Database *database; /* opened by the first get */
    uint32_t commits_seen;
    int64_t next_try_nanos;
} Source;

static pthread_mutex_t read_lock = PTHREAD_MUTEX_INITIALIZER;
static Source user = {.mode = DATABASE_READ}, shipped = {.mode = DATABASE_READ_FIXED};
static pthread_cond_t began_holding = PTHREAD_COND_INITIALIZER;
static uint64_t get_count;
static bool may_hold, is_holding, has_stopped_holding;

void reader_init(const char *cache_path, bool cache_exists, const char *shipped_path)
{
    user.path = cache_path;
    user.may_have_entries = cache_exists;
    shipped.path = shipped_path;
    shipped.may_have_entries = shipped_path && access(shipped_path, R_OK) == 0;
}

bool reader_may_find(void)
{
    return user.may_have_entries || shipped.may_have_entries || writer_counts.commits;
}

static void let_go(void)
{
    if (user.database)
        database_let_go(user.database);
    is_holding = false;
}

static void *run_releaser(UNUSED void *argument)
{
    pthread_mutex_lock(&read_lock);
    for (;;) {
        while (!is_holding)
            pthread_cond_wait(&began_holding, &read_lock);
        pthread_mutex_unlock(&read_lock);
        usleep(HOLD_MICROS);
        pthread_mutex_lock(&read_lock);
        let_go();
    }
    return NULL;
}

static void hold_if_worthwhile(void)
{
    if (!user.database || is_holding || has_stopped_holding)
        return;
    if (++get_count == GETS_BEFORE_HOLDING)
        may_hold = helper_thread_start("kiln reader", run_releaser, NULL);
    if (!may_hold)
        return;
    database_hold(user.database);
    is_holding = true;
    pthread_cond_signal(&began_holding);
}

void reader_stop_holding(void)
{
    pthread_mutex_lock(&read_lock);
    has_stopped_holding = true;
    let_go();
    pthread_mutex_unlock(&read_lock);
}

static void close_source(Source *source)
{
    database_close(source->database);
    source->database = NULL;
}

/* The writer may have made the file, or made it anew. */
static void notice_commits(void)
{
    uint32_t commits = writer_counts.commits;
    if (user.commits_seen == commits)
        return;
    user.commits_seen = commits;
    user.may_have_entries = true;
    if (user.database && database_has_moved(user.database))
        close_source(&user);
}

static void handle_failure(Source *source, DatabaseResult result)
{
    if (result == DATABASE_BUSY) {
        if (!source->database)
            source->next_try_nanos = monotonic_nanos() + REOPEN_AFTER_MILLIS * INT64_C(1000000);
        return;
    }
    bool is_still_there = !source->database || !database_has_moved(source->database);
    if (result == DATABASE_DAMAGED && source == &user && is_still_there && store_is_writable())
        writer_add(CHANGE_START_OVER, &(Row){0});
    source->may_have_entries = false;
    close_source(source);
}

static bool open_source(Source *source)
{
    if (source->database || !source->may_have_entries || monotonic_nanos() < source->next_try_nanos)
        return source->database != NULL;
    /* The shipped file is as trustworthy as libjvm.so beside it. The other may have changed hands since start-up. */
    DatabaseResult result = source == &user && place_file_problem(source->path)
                                ? DATABASE_FAILED
                                : database_open(source->path, source->mode, &source->database);
    if (result != DATABASE_OK)
        handle_failure(source, result);
    return result == DATABASE_OK;
}

static bool look_in(Source *source, Hash name, Row *found)
{
    DatabaseResult result = open_source(source) ? database_get(source->database, name, found) : DATABASE_ABSENT;
    if (result != DATABASE_OK && result != DATABASE_ABSENT)
        handle_failure(source, result);
    return result == DATABASE_OK;
}

Finding reader_get(Hash name, Row *found)
{
    pthread_mutex_lock(&read_lock);
    notice_commits();
    hold_if_worthwhile();
    Finding finding = look_in(&user, name, found)      ? FOUND_IN_CACHE
                      : look_in(&shipped, name, found) ? FOUND_SHIPPED
                                                       : FOUND_NOWHERE;
    pthread_mutex_unlock(&read_lock);
    return finding;
}
