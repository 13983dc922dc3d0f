#include "vm/base/metadata.h"

#include <string.h>
#include <sys/mman.h>

#include "vm/base/layout.h"
#include "vm/base/sanitizer.h"
#include "vm/base/snapshotted.h"

static SNAPSHOTTED _Atomic size_t used_bytes;
static SNAPSHOTTED size_t frozen_bytes;

void metadata_init(void)
{
    reserve_fixed(METADATA_BASE, METADATA_END - METADATA_BASE, "class metadata");
}

void metadata_wipe(void)
{
    munmap((void *)METADATA_BASE, METADATA_END - METADATA_BASE);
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
    if (offset + taken_bytes > METADATA_END - METADATA_BASE)
        exit_with_error("class metadata has passed its limit of %lu MB", (METADATA_END - METADATA_BASE) >> 20);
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
