/* How jdk.internal.foreign.abi.VMStorage names the places of this CPU's C calling convention. */
#ifndef KILN_C_CONVENTION_H
#define KILN_C_CONVENTION_H
#include <stdint.h>

enum { MAX_INTEGER_ARGUMENTS = 8, VECTOR_ARGUMENTS = 8 };
enum { STORAGE_INTEGER, STORAGE_VECTOR }; /* the types that have the same number on both CPUs */

typedef struct {
    uint8_t stack_storage, placeholder_storage;
    uint8_t integer_count;
    uint8_t integer_registers[MAX_INTEGER_ARGUMENTS]; /* in the order of the arguments */
    int8_t result_address_register;                   /* for a struct result in memory; -1 if it is a plain argument */
} CConvention;
extern const CConvention c_convention;
#endif
