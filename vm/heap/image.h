/* The heap as the boot snapshot holds it: the old objects at its start, at the addresses that metadata knows. */
#ifndef KILN_HEAP_IMAGE_H
#define KILN_HEAP_IMAGE_H
#include "vm/base/arena.h"

/* The heap starts at one of two addresses, by -Xmx. Both work before heap_init. */
bool heap_is_large(void);
uintptr_t heap_base(void);

/* A compacting collection that first clears every root but the class loaders, and scans no native stack. The caller is
 * the only Java thread, holds no object, and never returns to Java or native code. */
void heap_collect_for_image(Thread *t);

typedef struct {
    void *objects; /* with zeros between them */
    uint64_t *starts;
    size_t size_bytes, starts_bytes;
} HeapImage;
size_t heap_image_bytes(void); /* from heap_base to the end of the last object */
HeapImage heap_image(Arena *arena);

/* Makes the first bytes of a new heap old, and returns where the `starts` of their image go. */
uint64_t *heap_adopt_image(size_t size_bytes);
#endif
