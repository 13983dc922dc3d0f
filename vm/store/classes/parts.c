#include "vm/store/classes/parts.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "vm/base/helper_thread.h"
#include "vm/store/classes/saved_class.h"
#include "vm/store/store.h"
#include "vm/store/writer.h"

enum {
    FIRST_PAUSE_MILLIS = 300, /* the pauses grow, so that few entries are written twice */
    LONGEST_PAUSE_MILLIS = 5000,
    THREAD_WORTHY_BYTES = 64 << 10,
    MOST_WAITING_BYTES = 64 << 20, /* a program may load the same classes again and again */
    FLUSH_BYTES = 512 << 10,
    /* Opening a cache takes a few milliseconds, and then saving at exit may lengthen a run by about a fiftieth. */
    SHORTEST_SAVING_RUN_MILLIS = 50,
    EXIT_BYTES_PER_MILLI = 2000,
};

typedef struct {
    Hash key;
    uint32_t order;
    const char *label;
    const Part *part;
} Addition;

typedef struct {
    Arena arena;
    VEC(Addition) additions;
    size_t size_bytes;
} Waiting;

static pthread_mutex_t waiting_lock = PTHREAD_MUTEX_INITIALIZER, saving_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_additions = PTHREAD_COND_INITIALIZER;
static Waiting waiting;
static bool has_thread;
static _Atomic int64_t allowance_bytes = INT64_MAX;

bool parts_are_well_formed(const void *entry, size_t size_bytes)
{
    int64_t last_number = -1;
    for (size_t offset = 0; offset < size_bytes;) {
        const Part *part = (const Part *)((const char *)entry + offset);
        if (size_bytes - offset < sizeof *part || size_bytes - offset < part_size_bytes(part) ||
            part->number <= last_number)
            return false;
        last_number = part->number;
        offset += part_size_bytes(part);
    }
    return size_bytes && ((const Part *)entry)->number == PART_PARSED;
}

/* By class, then by part, with the newest of a part first. */
static int compare_additions(const void *left, const void *right)
{
    const Addition *a = left, *b = right;
    int by_key = memcmp(&a->key, &b->key, sizeof a->key);
    if (by_key)
        return by_key;
    return a->part->number != b->part->number ? (int)a->part->number - (int)b->part->number
                                              : (int)(b->order - a->order);
}

/* Both are in the order of their numbers. Returns the size of the entry, or 0 if there can be none. */
static size_t save_class(const Addition *next, const Addition *end)
{
    const Addition *first = next;
    StoreEntry old = store_peek(STORE_CLASS, first->key);
    if (!parts_are_well_formed(old.bytes, old.size_bytes)) {
        free(old.bytes);
        old = (StoreEntry){0};
    }
    if (!old.bytes && first->part->number != PART_PARSED)
        return 0;
    size_t most_bytes = old.size_bytes;
    for (const Addition *addition = first; addition < end; addition++)
        most_bytes += part_size_bytes(addition->part);
    char *merged = checked_realloc(NULL, most_bytes), *top = merged;
    const char *kept = old.bytes, *kept_end = kept + old.size_bytes;
    for (int64_t last_number = -1; next < end || kept < kept_end;) {
        const Part *part = (const Part *)kept;
        if (kept == kept_end || (next < end && next->part->number <= part->number))
            part = next++->part;
        else
            kept += part_size_bytes(part);
        if (part->number != last_number)
            top = mempcpy(top, part, part_size_bytes(part));
        last_number = part->number;
    }
    size_t size_bytes = (size_t)(top - merged);
    if (!old.bytes || old.size_bytes != size_bytes || memcmp(old.bytes, merged, size_bytes) != 0)
        store_put(STORE_CLASS, first->key, first->label, merged, size_bytes);
    free(merged);
    free(old.bytes);
    return size_bytes;
}

static void save_waiting(void)
{
    pthread_mutex_lock(&saving_lock);
    pthread_mutex_lock(&waiting_lock);
    Waiting taken = waiting;
    waiting = (Waiting){0};
    pthread_mutex_unlock(&waiting_lock);

    Addition *next = taken.additions.items, *end = next ? next + taken.additions.count : NULL;
    if (next)
        qsort(next, taken.additions.count, sizeof *next, compare_additions);
    for (size_t unflushed_bytes = 0; next != end && allowance_bytes > 0 && store_is_writable();) {
        const Addition *first = next;
        while (next < end && hash_equal(next->key, first->key))
            next++;
        size_t size_bytes = save_class(first, next);
        allowance_bytes -= (int64_t)size_bytes;
        unflushed_bytes += size_bytes;
        /* The next round must find these entries, and the end of the VM should find little to wait for. */
        if (unflushed_bytes > FLUSH_BYTES || next == end) {
            store_flush();
            unflushed_bytes = 0;
        }
    }
    free(taken.additions.items);
    arena_free(&taken.arena);
    pthread_mutex_unlock(&saving_lock);
}

static void *run_saver(UNUSED void *argument)
{
    for (uint32_t pause_millis = FIRST_PAUSE_MILLIS;; pause_millis = MIN(2 * pause_millis, LONGEST_PAUSE_MILLIS)) {
        pthread_mutex_lock(&waiting_lock);
        while (!waiting.additions.count)
            pthread_cond_wait(&has_additions, &waiting_lock);
        pthread_mutex_unlock(&waiting_lock);
        usleep(pause_millis * 1000);
        save_waiting();
    }
    return NULL;
}

void parts_add(Hash key, const Symbol *class_name, uint32_t number, Bytes bytes)
{
    pthread_mutex_lock(&waiting_lock);
    if (waiting.size_bytes > MOST_WAITING_BYTES && !store_is_training()) {
        pthread_mutex_unlock(&waiting_lock);
        return;
    }
    Part *part = arena_alloc(&waiting.arena, sizeof *part + ALIGN_UP((size_t)bytes.length, 8));
    *part = (Part){number, bytes.length};
    memcpy(part->bytes, bytes.data, bytes.length);
    const char *label = arena_copy(&waiting.arena, class_name->text, class_name->length + 1);
    VEC_PUSH(NULL, waiting.additions, (Addition){key, waiting.additions.count, label, part});
    waiting.size_bytes += bytes.length;
    if (!has_thread && waiting.size_bytes > THREAD_WORTHY_BYTES)
        has_thread = helper_thread_start("kiln classes", run_saver, NULL);
    if (waiting.additions.count == 1)
        pthread_cond_signal(&has_additions);
    pthread_mutex_unlock(&waiting_lock);
}

void saved_classes_finish(int64_t run_millis)
{
    if (!store_is_training())
        allowance_bytes = run_millis < SHORTEST_SAVING_RUN_MILLIS ? 0 : run_millis * EXIT_BYTES_PER_MILLI;
    save_waiting();
}
