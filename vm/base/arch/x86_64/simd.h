/* Part of vm/base/simd.h. */
#define CPU_VARIANTS __attribute__((target_clones("avx2", "default")))
#define USES_CRC32C __attribute__((target("sse4.2")))
enum { LANE_BITS = 1 };

static inline uint64_t lane_bits(Bytes16 lanes)
{
    typedef char Operand __attribute__((vector_size(16)));
    return (uint32_t)__builtin_ia32_pmovmskb128((Operand)lanes);
}

/* Every CPU that has these has the rest of x86-64-v3. */
static inline bool cpu_rounds_and_fuses(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
}

static inline bool cpu_has_crc32c(void)
{
    return __builtin_cpu_supports("sse4.2");
}

USES_CRC32C static inline uint32_t crc32c_word(uint32_t crc, uint64_t word)
{
    return (uint32_t)__builtin_ia32_crc32di(crc, word);
}

USES_CRC32C static inline uint32_t crc32c_byte(uint32_t crc, uint8_t byte)
{
    return __builtin_ia32_crc32qi(crc, byte);
}
