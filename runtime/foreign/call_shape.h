/* A call between Java and C, in either direction. The class library has already broken structs, unions and variable
 * arguments into values, and given each a register or a place on the stack. A shape turns those places into a libffi
 * signature of 64-bit words: first the integer registers in use, then the vector registers, then the stack. */
#ifndef KILN_CALL_SHAPE_H
#define KILN_CALL_SHAPE_H
#include <ffi.h>

#include "vm/heap/object.h"

/* A call's values lie in an array of words. The first three are the library's StubLocations, in its order. */
enum {
    WORD_TARGET,
    WORD_RETURN_BUFFER,
    WORD_CAPTURED_STATE,
    WORD_RESULT_ADDRESS,
    WORD_IGNORED, /* x86-64's count of vector registers, which libffi sets itself */
    WORD_FIRST_ARGUMENT,
};

enum { MAX_RESULTS = 4, RETURN_BUFFER_WORDS = 2 * MAX_RESULTS };

typedef struct {
    uint32_t offset_bytes; /* in the words */
    uint8_t size_bytes;
    bool is_addend; /* an offset into the array that the value before it put in the same place */
} Move;

typedef struct {
    ffi_cif cif;
    uint32_t move_count, result_count;
    Move *moves; /* one for each of Java's arguments */
    bool has_result_address;
    uint8_t buffer_words[MAX_RESULTS]; /* where Java keeps each result in the return buffer, if there are several */
    ffi_type result_struct, *result_types[MAX_RESULTS + 2];
} CallShape;

/* From two arrays of VMStorage. The shape must not be moved afterwards. */
void call_shape_init(Thread *t, CallShape *shape, const Array *arguments, const Array *results);
void call_shape_free(CallShape *shape);

static inline uint32_t call_shape_word_count(const CallShape *shape)
{
    return WORD_FIRST_ARGUMENT + shape->cif.nargs;
}
#endif
