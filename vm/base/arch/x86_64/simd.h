/* Part of vm/base/simd.h. */
#define CPU_VARIANTS __attribute__((target_clones("arch=x86-64-v3", "default")))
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

#define USES_BIT_COMPRESSION __attribute__((target("bmi2")))

static inline bool cpu_compresses_bits(void)
{
    return __builtin_cpu_supports("bmi2");
}

USES_BIT_COMPRESSION static inline uint64_t compress_bits(uint64_t bits, uint64_t mask)
{
    return __builtin_ia32_pext_di(bits, mask);
}

USES_BIT_COMPRESSION static inline uint64_t expand_bits(uint64_t bits, uint64_t mask)
{
    return __builtin_ia32_pdep_di(bits, mask);
}
