/* Part of vm/base/simd.h. */
#include <sys/auxv.h>

#define CPU_VARIANTS __attribute__((noinline))
#define USES_CRC32C __attribute__((target("+crc")))
enum { LANE_BITS = 4 };

/* One narrowing shift keeps half of each byte. */
static inline uint64_t lane_bits(Bytes16 lanes)
{
    typedef uint8_t Halves __attribute__((vector_size(8)));
    return (uint64_t) __builtin_convertvector((Chars8)lanes >> 4, Halves);
}

static inline bool cpu_rounds_and_fuses(void)
{
    return true;
}

static inline bool cpu_has_crc32c(void)
{
    return getauxval(AT_HWCAP) & HWCAP_CRC32;
}

USES_CRC32C static inline uint32_t crc32c_word(uint32_t crc, uint64_t word)
{
    return __builtin_aarch64_crc32cx(crc, word);
}

USES_CRC32C static inline uint32_t crc32c_byte(uint32_t crc, uint8_t byte)
{
    return __builtin_aarch64_crc32cb(crc, byte);
}
