/* Part of runtime/lang/routines/wide.h. */
#define USES_WIDE
typedef Bytes16 Wide;

static inline bool cpu_has_wide(void)
{
    return true;
}

static inline Wide wide_load_parts(const uint8_t *from, UNUSED size_t stride)
{
    return AT(const Bytes16, from);
}

static inline Wide wide_pick(Wide from, Wide indices)
{
    return __builtin_shuffle(from, indices);
}

static inline bool wide_has_any(Wide lanes)
{
    return lane_bits(lanes);
}
