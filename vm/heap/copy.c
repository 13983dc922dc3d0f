#include "vm/heap/copy.h"

typedef uint64_t Chunk __attribute__((vector_size(16), aligned(1)));
typedef uint64_t Unaligned64 __attribute__((aligned(1)));
typedef uint32_t Unaligned32 __attribute__((aligned(1)));
typedef uint16_t Unaligned16 __attribute__((aligned(1)));

/* Volatile, or the compiler would turn the loops back into memmove. */
#define AT(Type, address) (*(volatile Type *)(address)) /* NOLINT(bugprone-macro-parentheses): a type */

/* Covers from one to two times the size of Type. */
#define COPY_BOTH_ENDS(Type)                                      \
    do {                                                          \
        Type head = AT(Type, source);                             \
        Type tail = AT(Type, source + size_bytes - sizeof(Type)); \
        AT(Type, target) = head;                                  \
        AT(Type, target + size_bytes - sizeof(Type)) = tail;      \
    } while (0)

typedef struct {
    Chunk low, high;
} Pair;

static inline Pair load_pair(const char *from)
{
    return (Pair){AT(Chunk, from), AT(Chunk, from + sizeof(Chunk))};
}

static inline void store_pair(char *to, Pair pair)
{
    AT(Chunk, to) = pair.low;
    AT(Chunk, to + sizeof(Chunk)) = pair.high;
}

/* The piece at the far end is read first and written last, which saves a loop for the remainder. */
static void copy_long(char *target, const char *source, size_t size_bytes)
{
    ptrdiff_t last = (ptrdiff_t)(size_bytes - sizeof(Pair));
    if ((uintptr_t)target - (uintptr_t)source >= size_bytes) {
        Pair tail = load_pair(source + last);
        for (ptrdiff_t at = 0; at < last; at += sizeof(Pair))
            store_pair(target + at, load_pair(source + at));
        store_pair(target + last, tail);
    } else {
        Pair head = load_pair(source);
        for (ptrdiff_t at = last; at > 0; at -= sizeof(Pair))
            store_pair(target + at, load_pair(source + at));
        store_pair(target, head);
    }
}

void copy_untorn(void *to, const void *from, size_t size_bytes)
{
    char *target = to;
    const char *source = from;
    if (size_bytes > sizeof(Pair))
        copy_long(target, source, size_bytes);
    else if (size_bytes >= sizeof(Chunk))
        COPY_BOTH_ENDS(Chunk);
    else if (size_bytes >= 8)
        COPY_BOTH_ENDS(Unaligned64);
    else if (size_bytes >= 4)
        COPY_BOTH_ENDS(Unaligned32);
    else if (size_bytes >= 2)
        COPY_BOTH_ENDS(Unaligned16);
    else if (size_bytes)
        *target = *source;
}
