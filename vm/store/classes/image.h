/* An image is a copy of some metadata in one block, with offsets into the block in place of pointers. To use it is to
 * copy it back and add the new address to each. Offset 0 is the start of the block, and stands for NULL elsewhere. */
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
#define RELOCATE(pointer, base) ((pointer) = (void *)((char *)(base) + (uintptr_t)(pointer)))
#define RELOCATE_UNLESS_NULL(pointer, base) ((pointer) ? RELOCATE(pointer, base) : NULL)

/* class_image.c. What the parser made of a class file, before anything else has touched it. */
Bytes class_image_make(Arena *arena, const ParsedClass *parsed);
void class_image_restore(Bytes image, const ParseRequest *request, ParsedClass *parsed);

/* code_image.c. What the translator made of a method, before it has run. The image must be in metadata, and becomes
 * the code. */
Bytes code_image_make(Arena *arena, const RegisterCode *code);
RegisterCode *code_image_restore(void *image, const Class *owner);
#endif
