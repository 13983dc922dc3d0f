/* The class library has already broken a foreign call's structs, unions and variable arguments into values, and given
 * each a VMStorage: a register, or on Linux a whole word of the stack. These turn them into kiln's numbers. */
#ifndef KILN_STORAGE_H
#define KILN_STORAGE_H
#include "runtime/foreign/c_places.h"
#include "vm/heap/object.h"

enum { MAX_RESULTS = 4, RETURN_BUFFER_WORDS = 2 * MAX_RESULTS };

/* Java keeps several results in a return buffer, where a vector takes two words. */
typedef struct {
    uint8_t count;
    struct {
        uint8_t result, buffer_word;
    } items[MAX_RESULTS];
} ResultList;

uint32_t storage_place(Thread *t, const Object *storage);
ResultList storage_results(Thread *t, const Array *storages);
#endif
