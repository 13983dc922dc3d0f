/* An image is a copy of some metadata in one block, piece after piece. To use it is to copy it back and point at each
 * piece in the same order, so of a pointer in an image all that counts is whether it is NULL.
 *
 * Restoring checks every length and index that it follows, and refuses an image that they would lead out of. What the
 * pieces hold, such as code, is trusted (docs/caches.md). */
#ifndef KILN_IMAGE_H
#define KILN_IMAGE_H
#include <string.h>

#include "vm/classfile/parser.h"
#include "vm/code/register_code.h"

typedef struct {
    Arena *arena;
    VEC(uint64_t) words;
} Image;

static inline Image image_new(Arena *arena, uint32_t likely_words)
{
    return (Image){arena, {ARENA_NEW(arena, uint64_t, likely_words), 0, likely_words}};
}

/* Returns the offset of the copy, in the guise of a pointer. It outdates what IMAGE_AT gave earlier. */
static inline void *image_add(Image *image, const void *from, size_t size_bytes)
{
    if (!from)
        return NULL;
    uint32_t start = image->words.count;
    image->words.count += (size_bytes + 7) / 8;
    while (image->words.capacity < image->words.count)
        image->words.items = vec_grow(image->arena, image->words.items, &image->words.capacity, 8);
    memcpy(image->words.items + start, from, size_bytes);
    return (void *)((uintptr_t)start * 8);
}

static inline Bytes image_bytes(const Image *image)
{
    return (Bytes){(const uint8_t *)image->words.items, image->words.count * 8};
}

#define IMAGE_AT(image, Type, offset) ((Type *)((char *)(image)->words.items + (uintptr_t)(offset)))

typedef struct {
    char *next, *end; /* a multiple of 8 bytes apart */
} ImageReader;

static inline size_t image_left_bytes(const ImageReader *reader)
{
    return (size_t)(reader->end - reader->next);
}

/* The next piece, or NULL if the image ends before it does. */
static inline void *image_take(ImageReader *reader, size_t size_bytes)
{
    if (size_bytes > image_left_bytes(reader))
        return NULL;
    char *piece = reader->next;
    reader->next += ALIGN_UP(size_bytes, 8);
    return piece;
}

#define IMAGE_TAKE(reader, pointer, count) ((pointer) = image_take(reader, (count) * sizeof(__typeof__(*(pointer)))))

/* Over a copy of the image in the class's metadata. */
static inline ImageReader image_copy_for(const Class *c, const uint8_t *data, size_t size_bytes)
{
    size_bytes -= size_bytes % 8;
    char *copy = class_copy(c, data, size_bytes);
    return (ImageReader){copy, copy + size_bytes};
}

/* class_image.c. What the parser made of a class file, before anything else has touched it. */
Bytes class_image_make(Arena *arena, const ParsedClass *parsed);
bool class_image_restore(Bytes image, const ParseRequest *request, ParsedClass *parsed);

/* code_image.c. What the translator made of a method, before it has run. The restored code has no owner yet. */
Bytes code_image_make(Arena *arena, const RegisterCode *code);
RegisterCode *code_image_restore(Bytes image, const Class *draft); /* NULL if it is malformed */
#endif
