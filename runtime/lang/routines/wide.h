/* The widest vectors in which the CPU can look up bytes. Each has one or more parts of 16 bytes. */
#ifndef KILN_ROUTINE_WIDE_H
#define KILN_ROUTINE_WIDE_H
#include "vm/base/simd.h"

/* Each CPU defines Wide, cpu_has_wide(), USES_WIDE for the functions that need it, and:
 *   wide_load_parts(from, stride)   from addresses that lie `stride` apart
 *   wide_pick(from, indices)        within each part; the indices are below 16
 *   wide_has_any(lanes)             of which each is all ones or zero */
#ifdef __aarch64__
#include "runtime/lang/routines/arch/aarch64/wide.h"
#else
#include "runtime/lang/routines/arch/x86_64/wide.h"
#endif

typedef uint16_t WideChars __attribute__((vector_size(sizeof(Wide))));
typedef uint32_t WideInts __attribute__((vector_size(sizeof(Wide))));
enum { PART_BYTES = sizeof(Bytes16), WIDE_PARTS = sizeof(Wide) / sizeof(Bytes16) };

#define IN_EACH_PART(...) wide_load_parts((const uint8_t[PART_BYTES]){__VA_ARGS__}, 0)
#endif
