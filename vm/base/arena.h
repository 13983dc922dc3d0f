/* Scratch memory for one job, freed all at once, and growable arrays in it. A zeroed Arena or VEC is empty. */
#ifndef KILN_ARENA_H
#define KILN_ARENA_H
#include "vm/base/base.h"

typedef struct {
    struct ArenaChunk *chunks;
    char *top, *end;
} Arena;

void *arena_alloc(Arena *arena, size_t size_bytes) __attribute__((returns_nonnull)); /* zeroed, 8-aligned */
void *arena_copy(Arena *arena, const void *from, size_t size_bytes) __attribute__((returns_nonnull));
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
void arena_free(Arena *arena); /* leaves it empty and usable */

#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))
/* Declares an arena that is freed when its scope ends. */
#define SCOPED_ARENA(name) Arena name __attribute__((cleanup(arena_free))) = {0}

#define VEC(Type)                 \
    struct {                      \
        Type *items;              \
        uint32_t count, capacity; \
    }

/* With a NULL arena the items are in malloc memory, and the owner frees them. */
void *vec_grow(Arena *arena, void *items, uint32_t *capacity, size_t item_bytes) __attribute__((returns_nonnull));

#define VEC_PUSH(arena, vec, ...)                                                                         \
    do {                                                                                                  \
        __typeof__(*(vec).items) pushed_item = __VA_ARGS__;                                               \
        if ((vec).count == (vec).capacity)                                                                \
            (vec).items = vec_grow(arena, (vec).items, &(vec).capacity, sizeof(__typeof__(pushed_item))); \
        (vec).items[(vec).count++] = pushed_item;                                                         \
    } while (0)
#define VEC_LAST(vec) ((vec).items[(vec).count - 1])
#define VEC_POP(vec) ((vec).items[--(vec).count])
/* `item` points at each element in turn. The loop must not grow the vector. */
#define VEC_EACH(item, vec) for (__auto_type item = (vec).items; (item) < (vec).items + (vec).count; (item)++)
#endif
