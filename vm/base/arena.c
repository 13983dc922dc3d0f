#include "vm/base/arena.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "vm/base/sanitizer.h"

/* Chunks grow with their arena. Most arenas hold one name, and malloc is quickest for small blocks. The few large ones
 * map their own memory, since malloc would keep it for good wherever something that lasts has come to lie above it. */
enum {
    FIRST_CHUNK_BYTES = 1 << 10,
    GROWTH = 4,
    LARGEST_MALLOC_BYTES = 64 << 10,
    MAPPED_CHUNK_BYTES = 512 << 10,
    MOST_SPARE_CHUNKS = 8,
};

typedef struct ArenaChunk {
    struct ArenaChunk *next;
    size_t size_bytes; /* with this header */
} ArenaChunk;

/* Mapped chunks that wait for the next compile, as new pages cost it a fault each. */
static pthread_mutex_t spares_lock = PTHREAD_MUTEX_INITIALIZER;
static ArenaChunk *spares[MOST_SPARE_CHUNKS];
static uint32_t spare_count;

static ArenaChunk *map_chunk(size_t size_bytes)
{
    pthread_mutex_lock(&spares_lock);
    ArenaChunk *chunk = size_bytes == MAPPED_CHUNK_BYTES && spare_count ? spares[--spare_count] : NULL;
    pthread_mutex_unlock(&spares_lock);
    chunk = chunk ?: mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (chunk == MAP_FAILED)
        exit_with_error("out of native memory");
    return chunk;
}

static void unmap_chunk(ArenaChunk *chunk)
{
    POISON(chunk + 1, chunk->size_bytes - sizeof *chunk);
    pthread_mutex_lock(&spares_lock);
    bool is_kept = chunk->size_bytes == MAPPED_CHUNK_BYTES && spare_count < MOST_SPARE_CHUNKS;
    if (is_kept)
        spares[spare_count++] = chunk;
    pthread_mutex_unlock(&spares_lock);
    if (is_kept)
        return;
    UNPOISON(chunk, chunk->size_bytes);
    munmap(chunk, chunk->size_bytes);
}

static __attribute__((noinline)) void add_chunk(Arena *arena, size_t least_bytes)
{
    size_t usual_bytes =
        arena->chunks ? MIN(arena->chunks->size_bytes * GROWTH, MAPPED_CHUNK_BYTES) : FIRST_CHUNK_BYTES;
    size_t size_bytes = MAX(usual_bytes, sizeof(ArenaChunk) + least_bytes);
    bool is_mapped = size_bytes > LARGEST_MALLOC_BYTES;
    size_bytes = is_mapped ? MAX(size_bytes, MAPPED_CHUNK_BYTES) : size_bytes;
    ArenaChunk *chunk = is_mapped ? map_chunk(size_bytes) : checked_realloc(NULL, size_bytes);
    *chunk = (ArenaChunk){arena->chunks, size_bytes};
    arena->chunks = chunk;
    arena->top = (char *)(chunk + 1);
    arena->end = (char *)chunk + size_bytes;
    POISON(arena->top, size_bytes - sizeof *chunk);
}

void *arena_alloc(Arena *arena, size_t size_bytes)
{
    size_t taken_bytes = room_for_block(size_bytes);
    if (!arena->top || taken_bytes > (size_t)(arena->end - arena->top))
        add_chunk(arena, taken_bytes);
    char *block = arena->top;
    arena->top += taken_bytes;
    UNPOISON(block, size_bytes);
    return memset(block, 0, size_bytes);
}

void *arena_copy(Arena *arena, const void *from, size_t size_bytes)
{
    void *copy = arena_alloc(arena, size_bytes);
    return size_bytes ? memcpy(copy, from, size_bytes) : copy;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size_bytes = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_alloc(arena, size_bytes);
    va_start(arguments, format);
    vsnprintf(text, size_bytes, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(Arena *arena)
{
    for (ArenaChunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        if (chunk->size_bytes > LARGEST_MALLOC_BYTES)
            unmap_chunk(chunk);
        else
            free(chunk);
    }
    *arena = (Arena){0};
}

void *vec_grow(Arena *arena, void *items, uint32_t *capacity, size_t item_bytes)
{
    size_t old_bytes = *capacity * item_bytes;
    *capacity = *capacity ? *capacity * 2 : 4;
    if (!arena)
        return checked_realloc(items, *capacity * item_bytes);
    void *grown = arena_alloc(arena, *capacity * item_bytes);
    return old_bytes ? memcpy(grown, items, old_bytes) : grown;
}
