/* All thunks are the same few instructions, which find their data at a fixed distance. So code is written only once for
 * a whole block of them, and is never writable afterwards. */
#include "runtime/foreign/thunks.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

#include "runtime/foreign/c_places.h"
#include "vm/base/base.h"

extern const char upcall_thunk[THUNK_BYTES];
void upcall_entry(void);

typedef struct {
    void *context; /* of a free one: the next free thunk */
    void (*entry)(void);
} ThunkData;
_Static_assert(sizeof(ThunkData) == THUNK_BYTES, "thunks and their data lie alike");

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char *free_thunks, *unused, *unused_end;

static ThunkData *data_of(void *thunk)
{
    return (ThunkData *)((char *)thunk + THUNK_DATA_DISTANCE);
}

static bool add_block(void)
{
    const size_t code_bytes = THUNK_DATA_DISTANCE;
    char *block = mmap(NULL, 2 * code_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
        return false;
    for (char *thunk = block; thunk < block + code_bytes; thunk += THUNK_BYTES)
        memcpy(thunk, upcall_thunk, THUNK_BYTES);
    __builtin___clear_cache(block, block + code_bytes);
    if (mprotect(block, code_bytes, PROT_READ | PROT_EXEC) != 0) {
        munmap(block, 2 * code_bytes);
        return false;
    }
    unused = block;
    unused_end = block + code_bytes;
    return true;
}

void *thunk_new(void *context)
{
    pthread_mutex_lock(&lock);
    char *thunk = free_thunks;
    if (thunk) {
        free_thunks = data_of(thunk)->context;
    } else if (unused != unused_end || add_block()) {
        thunk = unused;
        unused += THUNK_BYTES;
    }
    if (thunk)
        *data_of(thunk) = (ThunkData){context, upcall_entry};
    pthread_mutex_unlock(&lock);
    return thunk;
}

void *thunk_free(void *thunk)
{
    pthread_mutex_lock(&lock);
    void *context = data_of(thunk)->context;
    *data_of(thunk) = (ThunkData){.context = free_thunks};
    free_thunks = thunk;
    pthread_mutex_unlock(&lock);
    return context;
}
