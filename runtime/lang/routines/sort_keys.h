/* Sorts signed keys. sorts.c includes this once for each size, with Key, UnsignedKey and NAME defined. */

/* An element's place is the number of smaller ones, which vectors count with no branch. */
FOR_THIS_CPU static void NAME(sort_by_rank)(Key *keys, size_t count)
{
    typedef Key Keys __attribute__((vector_size(32), aligned(sizeof(Key))));
    enum { LANES = sizeof(Keys) / sizeof(Key) };
    Key copy[MAX_RANKED + 2 * LANES], ranks[MAX_RANKED + 2 * LANES];
    uint8_t ties[MAX_RANKED] = {0};
    copy_untorn(copy, keys, count * sizeof(Key));
    AT(Keys, copy + count) = AT(Keys, copy + count + LANES) = (Keys){0};
    for (size_t first = 0; first < count; first += 2 * LANES) {
        Keys a = AT(Keys, copy + first), b = AT(Keys, copy + first + LANES), a_ranks = {0}, b_ranks = {0};
        for (size_t i = 0; i < count; i++) {
            a_ranks -= a > copy[i];
            b_ranks -= b > copy[i];
        }
        AT(Keys, ranks + first) = a_ranks;
        AT(Keys, ranks + first + LANES) = b_ranks;
    }
    for (size_t i = 0; i < count; i++)
        keys[ranks[i] + ties[ranks[i]]++] = copy[i];
}

static inline void NAME(sort_few)(Key *keys, size_t count)
{
    if (count > MAX_EXCHANGED) {
        NAME(sort_by_rank)(keys, count);
        return;
    }
    for (size_t end = 1; end < count; end++) { /* insertion, by minima and maxima */
        Key carried = keys[0], new_key = keys[end];
        keys[0] = MIN(carried, new_key);
        for (size_t i = 1; i < end; i++) {
            Key next = keys[i];
            keys[i] = MAX(carried, MIN(next, new_key));
            carried = next;
        }
        keys[end] = MAX(carried, new_key);
    }
}

typedef struct {
    Key least, most;
    size_t descents;
} NAME(Survey);

FOR_THIS_CPU VECTORIZED static NAME(Survey) NAME(survey)(const Key *keys, size_t count)
{
    Key least = keys[0], most = keys[0], descents = 0;
    for (size_t i = 1; i < count; i++) {
        least = MIN(least, keys[i]);
        most = MAX(most, keys[i]);
        descents += keys[i] < keys[i - 1];
    }
    return (NAME(Survey)){least, most, (size_t)descents};
}

/* One stable pass of a radix sort, by the digit of key - least that starts at bit `shift`. */
FOR_THIS_CPU static void NAME(distribute)(Key *to, const Key *from, size_t count, UnsignedKey least, int shift,
                                          int digit_bits)
{
    uint32_t places[1 << MAX_DIGIT_BITS], mask = (1U << digit_bits) - 1, total = 0;
    memset(places, 0, sizeof *places << digit_bits);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        places[((UnsignedKey)from[i] - least) >> shift & mask]++;
#pragma GCC unroll 4
    for (uint32_t digit = 0; digit <= mask; digit++) {
        total += places[digit];
        places[digit] = total - places[digit];
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        Key key = from[i];
        to[places[((UnsignedKey)key - least) >> shift & mask]++] = key;
    }
}

/* Sorts by enough of the highest bits that differ to tell most keys apart, and then each group that they do not. */
static void NAME(sort)(Key *keys, Key *scratch, size_t count)
{
    if (count <= MAX_RANKED) {
        NAME(sort_few)(keys, count);
        return;
    }
    NAME(Survey) survey = NAME(survey)(keys, count);
    for (size_t i = 0; survey.descents == count - 1 && i < count / 2; i++) {
        Key first = keys[i];
        keys[i] = keys[count - 1 - i];
        keys[count - 1 - i] = first;
    }
    if (survey.descents == 0 || survey.descents == count - 1)
        return;
    UnsignedKey least = (UnsignedKey)survey.least;
    Digits digits = choose_digits((UnsignedKey)survey.most - least, count);
    Key *from = keys, *to = scratch;
    for (int pass = 0; pass < digits.count; pass++) {
        NAME(distribute)(to, from, count, least, digits.shift + pass * digits.bits, digits.bits);
        to = from;
        from = from == keys ? scratch : keys;
    }
    if (from != keys)
        memcpy(keys, from, count * sizeof(Key));
#define PREFIX(i) (((UnsignedKey)keys[i] - least) >> digits.shift)
    for (size_t i = 1; digits.shift && i < count; i++) {
        if (LIKELY(keys[i - 1] <= keys[i]))
            continue;
        size_t first = i - 1;
        while (first && PREFIX(first - 1) == PREFIX(i))
            first--;
        while (i + 1 < count && PREFIX(i + 1) == PREFIX(first))
            i++;
        NAME(sort)(keys + first, scratch, i + 1 - first);
    }
#undef PREFIX
}

/* The bits of floats have the order of signed keys once the magnitudes of negative ones are inverted. */
FOR_THIS_CPU VECTORIZED static void NAME(flip_negatives)(Key *keys, size_t count)
{
    for (size_t i = 0; i < count; i++)
        keys[i] ^= (Key)((UnsignedKey)(keys[i] >> (8 * sizeof(Key) - 1)) >> 1);
}

/* Works on a copy, since a radix sort would write out of bounds if another thread changed its input. */
ALWAYS_INLINE uint64_t NAME(sort_range)(const Object *sorter, const Array *array, int32_t low, int32_t high,
                                        bool are_floats)
{
    size_t count = (size_t)((int64_t)high - low), size_bytes = count * sizeof(Key);
    if (!has_range(array, low, (int64_t)count) || size_bytes > (sorter ? MAX_UNSHARED_BYTES : MAX_ROUTINE_BYTES))
        return REFUSED;
    Key on_stack[2 * MAX_ON_STACK], *keys = count <= MAX_ON_STACK ? on_stack : malloc(2 * size_bytes);
    if (!keys)
        return REFUSED;
    copy_untorn(keys, ARRAY_DATA(Key, array) + low, size_bytes);
    if (are_floats)
        NAME(flip_negatives)(keys, count);
    NAME(sort)(keys, keys + count, count);
    if (are_floats)
        NAME(flip_negatives)(keys, count);
    copy_untorn(ARRAY_DATA(Key, array) + low, keys, size_bytes);
    if (keys != on_stack)
        free(keys);
    return 0;
}

static uint64_t NAME(sort_integers)(const Object *sorter, const Array *array, UNUSED int32_t depth, int32_t low,
                                    int32_t high)
{
    return NAME(sort_range)(sorter, array, low, high, false);
}

/* The caller has set aside NaNs and negative zeros. */
static uint64_t NAME(sort_floats)(const Object *sorter, const Array *array, UNUSED int32_t depth, int32_t low,
                                  int32_t high)
{
    return NAME(sort_range)(sorter, array, low, high, true);
}

#undef Key
#undef UnsignedKey
#undef NAME
