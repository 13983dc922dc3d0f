#include "vm/base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 16 << 10 };

struct ArenaChunk {
    struct ArenaChunk *next;
    char memory[];
};

void *arena_alloc(Arena *arena, size_t size_bytes)
{
    size_bytes = ALIGN_UP(size_bytes, 8);
    if (!arena->top || size_bytes > (size_t)(arena->end - arena->top)) {
        size_t chunk_bytes = size_bytes > CHUNK_BYTES ? size_bytes : CHUNK_BYTES;
        struct ArenaChunk *chunk = checked_realloc(NULL, sizeof *chunk + chunk_bytes);
        chunk->next = arena->chunks;
        arena->chunks = chunk;
        arena->top = chunk->memory;
        arena->end = chunk->memory + chunk_bytes;
    }
    arena->top += size_bytes;
    return memset(arena->top - size_bytes, 0, size_bytes);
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
    for (struct ArenaChunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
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
