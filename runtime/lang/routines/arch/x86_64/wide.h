/* Part of runtime/lang/routines/wide.h. */
#include <immintrin.h>

#define USES_WIDE __attribute__((target("avx2")))
typedef Bytes32 Wide;

static inline bool cpu_has_wide(void)
{
    return __builtin_cpu_supports("avx2");
}

USES_WIDE static inline Wide wide_load_parts(const uint8_t *from, size_t stride)
{
    return (Wide)_mm256_loadu2_m128i((const __m128i_u *)(from + stride), (const __m128i_u *)from);
}

USES_WIDE static inline Wide wide_pick(Wide from, Wide indices)
{
    return (Wide)_mm256_shuffle_epi8((__m256i)from, (__m256i)indices);
}

USES_WIDE static inline bool wide_has_any(Wide lanes)
{
    return _mm256_movemask_epi8((__m256i)lanes);
}
