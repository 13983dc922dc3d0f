/* Vectors in GCC's portable notation, and the little that it cannot say. */
#ifndef KILN_SIMD_H
#define KILN_SIMD_H
#include "vm/base/base.h"

/* All of these may be loaded from any address. */
typedef uint16_t Unaligned16 __attribute__((aligned(1)));
typedef uint32_t Unaligned32 __attribute__((aligned(1)));
typedef uint64_t Unaligned64 __attribute__((aligned(1)));
typedef uint8_t Bytes16 __attribute__((vector_size(16), aligned(1)));
typedef uint8_t Bytes32 __attribute__((vector_size(32), aligned(1)));
typedef uint16_t Chars8 __attribute__((vector_size(16), aligned(1)));

#define AT(Type, address) (*(Type *)(address)) /* NOLINT(bugprone-macro-parentheses): a type */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Each CPU defines:
 *   lane_bits(v)                 LANE_BITS bits for each byte of v, which is all ones or zero; the first byte lowest
 *   CPU_VARIANTS                 the attribute that builds a function once more for a later instruction set, if any
 *   cpu_rounds_and_fuses()       whether compiled code has instructions for floor and fma
 *   cpu_has_crc32c(), crc32c_word(crc, word), crc32c_byte(crc, byte), and USES_CRC32C for their callers
 * and, if it has such instructions:
 *   cpu_compresses_bits(), compress_bits(bits, mask), expand_bits(bits, mask), and USES_BIT_COMPRESSION */
#ifdef __aarch64__
#include "vm/base/arch/aarch64/simd.h"
#else
#include "vm/base/arch/x86_64/simd.h"
#endif

/* The variant is chosen while the library is loaded, before a sanitizer is ready. */
#if defined(__clang__) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define FOR_THIS_CPU __attribute__((noinline))
#else
#define FOR_THIS_CPU CPU_VARIANTS
#endif

static inline size_t first_lane(uint64_t bits)
{
    return (size_t)__builtin_ctzl(bits) / LANE_BITS;
}
#endif
