/* A class's entry in the store is a sequence of parts in the order of their numbers, which a run makes at different
 * times. They wait in memory, and a thread merges them into the entries now and then. */
#ifndef KILN_PARTS_H
#define KILN_PARTS_H
#include "vm/link/class.h"

enum { PART_PARSED, PART_VERDICT, PART_FIRST_METHOD /* plus its position in the class */ };

typedef struct {
    uint32_t number, size_bytes;
    uint8_t bytes[]; /* padded to a multiple of 8 */
} Part;

static inline size_t part_size_bytes(const Part *part)
{
    return sizeof *part + ALIGN_UP((size_t)part->size_bytes, 8);
}

bool parts_are_well_formed(const void *entry, size_t size_bytes);                 /* the first is then PART_PARSED */
void parts_add(Hash key, const Symbol *class_name, uint32_t number, Bytes bytes); /* copies them */
#endif
