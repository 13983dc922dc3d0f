/* Stencils: pieces of machine code with holes, which the build makes from the interpreter's handlers and from the glue
 * in stencils/stencils.c. One runs into the next.
 *
 * Between stencils, fp is in a register and so are three values, a, b and c. A handler's stencil finds its operands
 * there and leaves its result in a; glue moves values to and from the frame. c does not outlast a handler. */
#ifndef KILN_STENCIL_H
#define KILN_STENCIL_H
#include "vm/interp/low.h"

enum { NEAR_SLOTS = 16 }; /* slots that have stencils of their own, with short encodings; one more serves the rest */

/* What the holes x, y and z stand for is said here. */
typedef enum {
    GLUE_B_FROM_A,
    GLUE_A_FROM_B,
    GLUE_C_FROM_A,
    GLUE_SET_A, /* x: the low half; the high one is 0 */
    GLUE_FENCE,
    GLUE_GET_CLASS, /* these four are the natives of shortcuts.c */
    GLUE_CURRENT_THREAD,
    GLUE_GET_REFERENCE,
    GLUE_SQUARE_ROOT,
    GLUE_JUMP,
    GLUE_COUNT,               /* x: a 32-bit counter */
    GLUE_COUNT_CLASS,         /* x: a count in a profile cell; slow when it is to be halved */
    GLUE_RECORD_CLASS,        /* of b; x: the profile cell */
    GLUE_REQUIRE_OBJECT,      /* slow if b is null */
    GLUE_GUARD_CLASS,         /* x: the class of b, or it jumps */
    GLUE_GUARD_CLASS_OR_NULL, /* likewise */
    GLUE_SELECT_VIRTUAL,      /* by b into c; x: the offset of the entry in the class */
    GLUE_SELECT_INTERFACE,    /* likewise, or slow; x: the resolved method */
    GLUE_CALL,          /* x: the callee; y: the instruction; z: the offset of the new frame; the result is in a */
    GLUE_CALL_SELECTED, /* the same with the callee in c */
    GLUE_TO_HANDLER,    /* y: the instruction; z: the handler */
    GLUE_DISPATCH,      /* y: the instruction */
    /* Whole copies of adapters. */
    GLUE_CALL_OUT_VM_NATIVE,
    GLUE_CALL_OUT_ROUTINE,
    GLUE_CALL_OUT_COMPILED,
    GLUE_CALL_OUT_COMPILED_OVERFLOWING, /* with more arguments than there are registers for */
    GLUE_CALL_IN,
    GLUE_CALL_IN_OVERFLOWING,
    /* Each of these is followed by one for each near slot. x: the offset of the slot. */
    GLUE_LOAD_A,
    GLUE_LOAD_B = GLUE_LOAD_A + NEAR_SLOTS + 1,
    GLUE_LOAD_C = GLUE_LOAD_B + NEAR_SLOTS + 1,
    GLUE_STORE_A = GLUE_LOAD_C + NEAR_SLOTS + 1,
    GLUE_STORE_B = GLUE_STORE_A + NEAR_SLOTS + 1,
    GLUE_END = GLUE_STORE_B + NEAR_SLOTS + 1,
} Glue;

/* A handler's stencil has the instruction's x and y in those holes, and in z whatever else it needs. */
#define STENCIL_KEY(op, kind, variant, x_is_zero) (GLUE_END + HANDLER_KEY(op, kind, variant, x_is_zero))

/* From HOLE_SYMBOLS on, a hole is the address in stencil_symbols. */
typedef enum { HOLE_X, HOLE_Y, HOLE_Z, HOLE_JUMP, HOLE_SLOW, HOLE_SYMBOLS } Hole;

typedef struct {
    uint16_t offset, type; /* as in ELF */
    int16_t addend;
    uint16_t hole;
} StencilRelocation;

typedef struct {
    uint32_t key;
    uint32_t first_byte;
    uint16_t size_bytes, first_relocation, relocation_count;
    bool may_go_slow;
} Stencil;

/* In libkiln-low.so; make_stencils.py writes them. The stencils ascend by key, so glue is found by its number. */
extern const Stencil stencils[];
extern const uint32_t stencil_count;
extern const uint8_t stencil_bytes[];
extern const StencilRelocation stencil_relocations[];
extern const void *const stencil_symbols[];
#endif
