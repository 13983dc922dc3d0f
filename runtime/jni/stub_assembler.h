/* The few instructions that the stubs of native methods are made of. Each CPU defines them in arch/. */
#ifndef KILN_STUB_ASSEMBLER_H
#define KILN_STUB_ASSEMBLER_H
#include <string.h>

#include "vm/base/base.h"

enum { MOST_STUB_BYTES = 2048 };

typedef struct {
    uint32_t size_bytes;
    uint8_t bytes[MOST_STUB_BYTES];
} Stub;

/* The CPU's number for an integer register, as in CConvention. */
typedef uint8_t Register;

/* The scratch registers hold no argument. C preserves the kept ones, and Java code does not expect a stub to. */
typedef struct {
    Register thread, frame, stack, result, scratch[2], kept[3];
} StubRegisters;
extern const StubRegisters stub_registers;

/* In memory. The offset is from 0 to 4095. */
typedef struct {
    Register base;
    uint32_t offset;
} Place;

static inline void put_bytes(Stub *s, uint64_t little_endian, uint32_t count)
{
    CHECK(s->size_bytes + count <= MOST_STUB_BYTES);
    memcpy(s->bytes + s->size_bytes, &little_endian, count);
    s->size_bytes += count;
}

void put_enter(Stub *s, uint32_t frame_bytes); /* pushes a frame record, and makes that much room below it */
void put_return(Stub *s);                      /* undoes that */
void put_call(Stub *s, Register target);
void put_jump(Stub *s, Register target);
/* A jump forwards, if the register is zero or if it is not. put_label takes the result, and makes it lead there. */
uint32_t put_branch(Stub *s, Register tested, bool if_zero);
void put_label(Stub *s, uint32_t branch);

void put_load(Stub *s, Register to, Place from);
void put_store(Stub *s, Place to, Register from);
void put_load_element(Stub *s, Register to, Register words, Register index);
void put_load_acquire_32(Stub *s, Register to, Place from);
void put_store_release_32(Stub *s, Place to, uint16_t number);

void put_move(Stub *s, Register to, Register from);
void put_constant(Stub *s, Register to, uint64_t number);
void put_address(Stub *s, Register to, Place of);
void put_move_unless_zero(Stub *s, Register to, Register from); /* a zero in `to` stays */
void put_or(Stub *s, Register to, Register with);
void put_xor(Stub *s, Register to, Register with);

void put_to_vector(Stub *s, uint32_t vector, Register from);
void put_result_from_vector(Stub *s);
void put_extend_result(Stub *s, Kind kind); /* from a byte, char or short */
#endif
