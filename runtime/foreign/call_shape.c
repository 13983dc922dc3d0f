#include "runtime/foreign/call_shape.h"

#include <stdlib.h>
#include <sys/param.h>

#include "runtime/foreign/c_convention.h"
#include "vm/heap/fields.h"
#include "vm/link/class.h"
#include "vm/link/known.h"

#define VM_STORAGE "jdk/internal/foreign/abi/VMStorage"

typedef struct {
    uint8_t type;
    uint16_t size_bytes; /* on the stack */
    int32_t index;       /* of a register or a placeholder; on the stack, an offset in bytes */
} Storage;

typedef struct {
    uint32_t integers, vectors, stack_words;
} WordCounts;

static Storage read_storage(Thread *t, const Object *storage)
{
    return (Storage){OBJECT_FIELD(uint8_t, storage, KNOWN_OFFSET(t, VM_STORAGE, "type")),
                     OBJECT_FIELD(uint16_t, storage, KNOWN_OFFSET(t, VM_STORAGE, "segmentMaskOrSize")),
                     OBJECT_FIELD(int32_t, storage, KNOWN_OFFSET(t, VM_STORAGE, "indexOrOffset"))};
}

/* -1 for a register that takes no ordinary argument. */
static int integer_position(int32_t index)
{
    for (int i = 0; i < c_convention.integer_count; i++)
        if (c_convention.integer_registers[i] == index)
            return i;
    return -1;
}

static WordCounts count_words(Thread *t, const Array *arguments)
{
    WordCounts counts = {0};
    for (int32_t i = 0; i < arguments->length; i++) {
        if (!array_get_ref(arguments, i))
            continue;
        Storage storage = read_storage(t, array_get_ref(arguments, i));
        if (storage.type == STORAGE_INTEGER)
            counts.integers = MAX(counts.integers, (uint32_t)(integer_position(storage.index) + 1));
        else if (storage.type == STORAGE_VECTOR)
            counts.vectors = MAX(counts.vectors, (uint32_t)storage.index + 1);
        else if (storage.type == c_convention.stack_storage)
            counts.stack_words = MAX(counts.stack_words, ((uint32_t)storage.index + storage.size_bytes + 7) / 8);
    }
    /* libffi puts an integer on the stack only when the registers are used up. */
    if (counts.stack_words)
        counts.integers = c_convention.integer_count;
    return counts;
}

static Move move_to_word(uint32_t word)
{
    return (Move){.offset_bytes = word * 8, .size_bytes = 8};
}

static Move move_for(Storage storage, WordCounts counts)
{
    if (storage.type == c_convention.placeholder_storage)
        return move_to_word(storage.index);
    if (storage.type == STORAGE_VECTOR)
        return move_to_word(WORD_FIRST_ARGUMENT + counts.integers + storage.index);
    if (storage.type == c_convention.stack_storage)
        return (Move){.offset_bytes = (WORD_FIRST_ARGUMENT + counts.integers + counts.vectors) * 8 + storage.index,
                      .size_bytes = (uint8_t)storage.size_bytes};
    CHECK(storage.type == STORAGE_INTEGER);
    if (integer_position(storage.index) >= 0)
        return move_to_word(WORD_FIRST_ARGUMENT + integer_position(storage.index));
    return move_to_word(storage.index == c_convention.result_address_register ? WORD_RESULT_ADDRESS : WORD_IGNORED);
}

/* A struct of words comes back in the very registers that the library names, and a larger one in memory. */
static ffi_type *result_type(Thread *t, CallShape *shape, const Array *results)
{
    CHECK(results->length <= MAX_RESULTS);
    shape->result_count = results->length;
    shape->result_struct = (ffi_type){.type = FFI_TYPE_STRUCT, .elements = shape->result_types};
    if (shape->has_result_address) {
        for (int i = 0; i <= MAX_RESULTS; i++)
            shape->result_types[i] = &ffi_type_uint64;
        return &shape->result_struct;
    }
    for (int32_t i = 0, word = 0; i < results->length; i++) {
        bool is_vector = read_storage(t, array_get_ref(results, i)).type == STORAGE_VECTOR;
        shape->result_types[i] = is_vector ? &ffi_type_double : &ffi_type_uint64;
        shape->buffer_words[i] = (uint8_t)word;
        word += is_vector ? 2 : 1;
    }
    return results->length > 1 ? &shape->result_struct : results->length ? shape->result_types[0] : &ffi_type_void;
}

void call_shape_init(Thread *t, CallShape *shape, const Array *arguments, const Array *results)
{
    WordCounts counts = count_words(t, arguments);
    *shape = (CallShape){.move_count = arguments->length, .moves = checked_calloc(arguments->length, sizeof(Move))};
    for (int32_t i = 0; i < arguments->length; i++) {
        const Object *storage = array_get_ref(arguments, i);
        Move *move = &shape->moves[i];
        *move = storage ? move_for(read_storage(t, storage), counts) : move[-1];
        move->is_addend = !storage;
        shape->has_result_address |= move->offset_bytes == WORD_RESULT_ADDRESS * 8;
    }

    uint32_t count = counts.integers + counts.vectors + counts.stack_words;
    ffi_type **types = checked_calloc(count, sizeof(ffi_type *));
    for (uint32_t i = 0; i < count; i++)
        types[i] = i >= counts.integers && i < counts.integers + counts.vectors ? &ffi_type_double : &ffi_type_uint64;
    CHECK(ffi_prep_cif(&shape->cif, FFI_DEFAULT_ABI, count, result_type(t, shape, results), types) == FFI_OK);
}

void call_shape_free(CallShape *shape)
{
    free(shape->cif.arg_types);
    free(shape->moves);
}
