/* Takes one function out of a batch's object, with the constants and jump tables that it refers to. */
#ifndef KILN_IMAGE_LOADER_H
#define KILN_IMAGE_LOADER_H
#include "jit/backend/object_file.h"
#include "jit/cache/location.h"
#include "vm/base/arena.h"

typedef struct {
    uint32_t section, offset;
} Piece;

typedef struct {
    const ObjectIndex *object;
    VEC(Piece) pieces; /* the code comes first */
    uint32_t size_bytes;
    const char *exits;
    size_t exits_bytes;
} Image;

/* Both return false if the object is not what the emitter promises. */
bool image_plan(Arena *arena, const ObjectFile *object, uint32_t function, Image *image);
bool image_link(const Image *image, char *destination, uintptr_t address, Holes holes); /* to run at `address` */
#endif
