/* Where an exit's operand is, and the parts of the assembler's syntax for it that both CPUs share. */
#ifndef KILN_LOCATION_H
#define KILN_LOCATION_H
#include "vm/base/base.h"

typedef struct {
    const uint64_t *values;
    uint32_t count;
} Holes;

enum { NO_REGISTER = UINT8_MAX };

typedef enum __attribute__((packed)) { INDEX_64, INDEX_SIGNED_32, INDEX_UNSIGNED_32 } IndexWidth;

/* base + (index << shift) + displacement is the value, or its address. It has no padding, so it compares as bytes. */
typedef struct {
    uint64_t displacement;
    uint8_t base, index; /* words of the context (jit/cache/exit_context.h) */
    uint8_t shift;
    IndexWidth index_width;
    uint8_t memory_bytes;          /* 0 if it is not in memory */
    uint8_t is_address_32_bit : 1; /* the sum wraps at 32 bits */
    uint8_t is_page_offset : 7;    /* only the low 12 bits of the displacement count */
    uint16_t hole;                 /* 1 + the number of the one that loading adds to the displacement; or 0 */
} Location;

#define EMPTY_LOCATION ((Location){.base = NO_REGISTER, .index = NO_REGISTER})

typedef struct {
    const char *next;
} Scanner;

/* Each moves on only if it matches. */
bool scan_text(Scanner *scanner, const char *text);
bool scan_number(Scanner *scanner, uint64_t *number);         /* with no sign */
bool scan_displacement(Scanner *scanner, Location *location); /* numbers and at most one hole: -8, h3+16 */
#endif
