/* What every part of kiln uses: the names of the central types, Java's value kinds, and failure of kiln itself. */
#ifndef KILN_BASE_H
#define KILN_BASE_H
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Array Array;
typedef struct Class Class;
typedef struct Field Field;
typedef struct Insn Insn;
typedef struct Loader Loader;
typedef struct Method Method;
typedef struct Module Module;
typedef struct Object Object;
typedef struct Symbol Symbol;
typedef struct Thread Thread;

/* The numbers of the primitive kinds are newarray's type codes. */
/*    name     number descriptor bytes keyword */
#define FOR_EACH_KIND(X)             \
    X(BOOLEAN, 4, 'Z', 1, "boolean") \
    X(CHAR, 5, 'C', 2, "char")       \
    X(FLOAT, 6, 'F', 4, "float")     \
    X(DOUBLE, 7, 'D', 8, "double")   \
    X(BYTE, 8, 'B', 1, "byte")       \
    X(SHORT, 9, 'S', 2, "short")     \
    X(INT, 10, 'I', 4, "int")        \
    X(LONG, 11, 'J', 8, "long")      \
    X(REF, 12, 'L', 4, "object")     \
    X(VOID, 13, 'V', 0, "void")

#define AS_KIND(name, number, descriptor, bytes, keyword) KIND_##name = (number),
typedef enum __attribute__((packed)) { KIND_NONE, FOR_EACH_KIND(AS_KIND) KIND_COUNT } Kind;

typedef struct {
    char descriptor;
    uint8_t size_bytes; /* in the heap */
    const char *keyword;
} KindInfo;
extern const KindInfo kind_info[KIND_COUNT];

Kind kind_of_descriptor(char first); /* '[' is KIND_REF; KIND_NONE if it starts no type */

/* The kind that a value has on the operand stack. */
static inline Kind kind_widened(Kind kind)
{
    return kind == KIND_BOOLEAN || kind == KIND_CHAR || kind == KIND_BYTE || kind == KIND_SHORT ? KIND_INT : kind;
}

static inline bool kind_is_wide(Kind kind)
{
    return kind == KIND_LONG || kind == KIND_DOUBLE;
}

/* One argument, result or frame slot. Kinds below int are in `i`; the upper half of a 32-bit value is undefined. */
typedef union {
    uint64_t bits;
    int32_t i;
    int64_t j;
    float f;
    double d;
    Object *ref;
} Value;

/* The address of something below 2 GB (vm/base/layout.h). */
typedef uint32_t Low;
#define LOW(pointer) ((Low)(uintptr_t)(pointer))
#define FROM_LOW(Type, low) ((Type *)(uintptr_t)(low))

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define ALIGN_UP(size, alignment) (((size) + (alignment)-1) / (alignment) * (alignment))
#define UNUSED __attribute__((unused))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define EXPORTED __attribute__((visibility("default")))

/* For kiln's own bugs, never for bad input: prints the message and aborts. */
_Noreturn void fatal(const char *format, ...) PRINTF_LIKE(1);
/* For what the user can mend (no memory, a wrong JDK): prints "kiln: " and the message, and exits with 1. */
_Noreturn void exit_with_error(const char *format, ...) PRINTF_LIKE(1);
/* One line on stderr, after "kiln: warning: ". */
void warn_user(const char *format, ...) PRINTF_LIKE(1);

/* Stays on in release builds; keep it off the hottest paths. */
#define CHECK(condition) (LIKELY(condition) ? (void)0 : fatal("%s:%d: %s", __FILE__, __LINE__, #condition))

/* These end the process when the C heap is exhausted. */
void *checked_calloc(size_t count, size_t size_bytes) __attribute__((returns_nonnull));
void *checked_realloc(void *memory, size_t size_bytes) __attribute__((returns_nonnull));

/* Reserves zeroed read-write memory at exactly this address, or exits with a message that names `purpose`. */
void reserve_fixed(uintptr_t address, size_t size_bytes, const char *purpose);
bool try_reserve_fixed(uintptr_t address, size_t size_bytes); /* sets errno instead */

int64_t monotonic_nanos(void);
int64_t wall_clock_millis(void);
int processor_count(void); /* that this process may run on */
#endif
