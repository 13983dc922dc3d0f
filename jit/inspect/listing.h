/* Disassembles code as it lies in the code cache, in the layout of HotSpot's listings, which JITWatch and JMH read. */
#ifndef KILN_LISTING_H
#define KILN_LISTING_H
#include "vm/base/hooks.h"
#include "vm/events/events.h"
#include "vm/events/text.h"

typedef struct {
    uint32_t offset; /* it follows the instruction that has this byte */
    uint32_t order;  /* in which they were added */
    const char *text;
} Remark;

typedef struct {
    Arena *arena;
    CompileId compile;
    uintptr_t address;
    uint32_t instruction_bytes, size_bytes; /* constants lie between the two */
    VEC(Remark) remarks;
} Listing;

void listing_init(void); /* exits with a message if capstone is absent, or -XX:PrintAssemblyOptions is bad */
void listing_remark(Listing *listing, uint32_t offset, const char *text);
/* The bytecode, with `what` the code there is unless that is NULL; then each scope, innermost first. */
void listing_remark_scopes(Listing *listing, uint32_t offset, const char *what, const CodePosition *positions,
                           uint32_t count);
void text_add_listing(Text *text, Listing *listing);
#endif
