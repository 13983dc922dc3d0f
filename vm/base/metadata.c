#include "vm/base/metadata.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

#include "vm/base/address_space.h"
#include "vm/base/layout.h"
#include "vm/base/sanitizer.h"
#include "vm/base/snapshotted.h"

static SNAPSHOTTED _Atomic size_t used_bytes;
static SNAPSHOTTED size_t frozen_bytes;

enum { CAPACITY_BYTES = METADATA_END - METADATA_BASE, STEP_BYTES = 1 << 20 };
static _Atomic size_t mapped_bytes;

void metadata_init(void)
{
    mapped_bytes = address_space_is_limited() ? STEP_BYTES : CAPACITY_BYTES;
    reserve_fixed(METADATA_BASE, mapped_bytes, "class metadata");
}

static bool try_mapping(size_t size_bytes)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    size_bytes = ALIGN_UP(size_bytes, STEP_BYTES);
    pthread_mutex_lock(&lock);
    if (size_bytes > mapped_bytes && try_reserve_fixed(METADATA_BASE + mapped_bytes, size_bytes - mapped_bytes))
        mapped_bytes = size_bytes;
    pthread_mutex_unlock(&lock);
    return size_bytes <= mapped_bytes;
}

void metadata_map(size_t size_bytes)
{
    if (size_bytes > CAPACITY_BYTES)
        exit_with_error("class metadata has passed its limit of %d MB", CAPACITY_BYTES >> 20);
    if (!try_mapping(size_bytes))
        exit_with_error("cannot reserve %zu MB for class metadata: %s", size_bytes >> 20, strerror(errno));
}

bool metadata_can_grow(size_t size_bytes)
{
    size_t total = used_bytes + size_bytes, mapped = mapped_bytes;
    return total <= mapped ||
           (total <= CAPACITY_BYTES && address_space_can_spare(total - mapped) && try_mapping(total));
}

size_t metadata_mapped_bytes(void)
{
    return mapped_bytes;
}

void metadata_wipe(void)
{
    munmap((void *)METADATA_BASE, mapped_bytes);
    metadata_init();
}

static void *with_redzone(char *block, size_t size_bytes)
{
    POISON(block + size_bytes, room_for_block(size_bytes) - size_bytes);
    return block;
}

void *metadata_alloc(size_t size_bytes)
{
    size_t taken_bytes = room_for_block(size_bytes);
    size_t offset = atomic_fetch_add_explicit(&used_bytes, taken_bytes, memory_order_relaxed);
    if (offset + taken_bytes > mapped_bytes)
        metadata_map(offset + taken_bytes);
    return with_redzone((char *)METADATA_BASE + offset, size_bytes);
}

void *metadata_alloc_cold(size_t size_bytes)
{
    enum { CHUNK_BYTES = 256 << 10 };
    static char *top, *end;
    size_t taken_bytes = room_for_block(size_bytes);
    if (taken_bytes > CHUNK_BYTES / 16)
        return metadata_alloc(size_bytes);
    if (taken_bytes > (size_t)(end - top)) {
        top = metadata_alloc(CHUNK_BYTES);
        end = top + CHUNK_BYTES;
    }
    top += taken_bytes;
    return with_redzone(top - taken_bytes, size_bytes);
}

void *metadata_copy(const void *from, size_t size_bytes)
{
    void *copy = metadata_alloc(size_bytes);
    return size_bytes ? memcpy(copy, from, size_bytes) : copy;
}

size_t metadata_used_bytes(void)
{
    return used_bytes;
}

void metadata_freeze(void)
{
    frozen_bytes = used_bytes;
}

size_t metadata_frozen_bytes(void)
{
    return frozen_bytes;
}
