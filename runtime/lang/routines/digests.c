/* One block of MD5, SHA-1 or SHA-2, from Nettle, which uses the CPU's SHA instructions. */
#include <string.h>

#include "runtime/lang/routines/routines.h"
#include "vm/base/library.h"

/* In libnettle.so.8, each digest's context starts with its state. Zeros after that mean that no input is pending. */
enum { MAX_CONTEXT_BYTES = 224 };
typedef void Update(void *context, size_t size_bytes, const uint8_t *data);

typedef struct {
    Update *update;
    _Atomic uint32_t state_offset; /* of the field in the JDK's class */
} Digest;
static Digest md5, sha1, sha256, sha512;

static bool prepare(Digest *digest, const Method *method)
{
    static const Import imports[] = {{"nettle_md5_update", &md5.update},
                                     {"nettle_sha1_update", &sha1.update},
                                     {"nettle_sha256_update", &sha256.update},
                                     {"nettle_sha512_update", &sha512.update},
                                     {0}};
    static Library nettle = {.soname = "libnettle.so.8", .imports = imports};
    digest->state_offset = offset_of_field(method->owner, SYM("state"));
    return digest->state_offset && library_open(&nettle);
}

/* A block has 16 words. */
ALWAYS_INLINE uint64_t compress(const Digest *digest, const Object *owner, const Array *input, int32_t from,
                                size_t word_bytes, int32_t state_words)
{
    const Array *state = (const Array *)object_get_ref(owner, digest->state_offset);
    if (!has_range(input, from, (int64_t)(16 * word_bytes)) || !has_range(state, 0, state_words))
        return REFUSED;
    uint8_t *words = (uint8_t *)state + array_data_offset(word_bytes);
    Bytes16 context[MAX_CONTEXT_BYTES / sizeof(Bytes16)] __attribute__((aligned(8)));
#pragma GCC unroll 16 /* or it would be a slow string instruction */
    for (size_t i = 0; i < COUNT_OF(context); i++)
        AT(volatile Bytes16, &context[i]) = (Bytes16){0};
    memcpy(context, words, (size_t)state_words * word_bytes);
    digest->update(context, 16 * word_bytes, bytes_of(input) + from);
    memcpy(words, context, (size_t)state_words * word_bytes);
    return 0;
}

#define DEFINE_DIGEST(name, word_bytes, state_words)                                       \
    static bool prepare_##name(const Method *method)                                       \
    {                                                                                      \
        return prepare(&(name), method);                                                   \
    }                                                                                      \
    static uint64_t compress_##name(const Object *owner, const Array *input, int32_t from) \
    {                                                                                      \
        return compress(&(name), owner, input, from, word_bytes, state_words);             \
    }
DEFINE_DIGEST(md5, 4, 4)
DEFINE_DIGEST(sha1, 4, 5)
DEFINE_DIGEST(sha256, 4, 8)
DEFINE_DIGEST(sha512, 8, 8)

#define DIGEST(class_name, kind, name)                                                            \
    "sun/security/provider/" class_name, "implCompress0", "([BI)V", FILLS(kind, compress_##name), \
        .prepare = prepare_##name

const Routine digest_routines[] = {
    {DIGEST("MD5", INT, md5)},
    {DIGEST("SHA", INT, sha1)},
    {DIGEST("SHA2", INT, sha256)},
    {DIGEST("SHA5", LONG, sha512)},
    {0},
};
