/* Strings stencils together, and fills their holes once the code has an address. */
#ifndef KILN_STITCH_ASSEMBLER_H
#define KILN_STITCH_ASSEMBLER_H
#include "jit/stitch/stencil.h"

typedef uint32_t Label; /* 0 is none */

typedef struct {
    uint32_t x, y, z;
    Label jump, slow;
} Filling;

typedef struct {
    const Stencil *stencil;
    uint32_t offset;
    Filling holes;
} PlacedStencil;

/* A copy of it is a state to go back to. */
typedef struct {
    Arena *arena;
    VEC(PlacedStencil) placed;
    VEC(uint32_t) label_offsets;
    uint32_t size_bytes;
} Assembler;

const Stencil *stencil_for(RegisterOp op, Kind kind, uint32_t variant, bool x_is_zero); /* NULL if there is none */

Label label_new(Assembler *as);
void label_bind(Assembler *as, Label label);
void assemble(Assembler *as, const Stencil *stencil, Filling holes);
void assembler_write(const Assembler *as, char *destination, uintptr_t address);
#endif
