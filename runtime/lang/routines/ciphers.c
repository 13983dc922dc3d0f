/* AES with its usual modes, and the hash of GCM, from Nettle, which uses the CPU's instructions for them. */
#include <endian.h>
#include <string.h>
#include <sys/param.h>

#include "runtime/lang/routines/fields.h"
#include "vm/base/library.h"
#include "vm/link/loader.h"

#define PROVIDER "com/sun/crypto/provider/"
enum { BLOCK = sizeof(Bytes16), CHUNK_BYTES = 32 * BLOCK, KEY_SIZES = 3 };
enum { WORDS_FOR_128_BITS = 44, MORE_WORDS = 8, MAX_KEY_WORDS = WORDS_FOR_128_BITS + 2 * MORE_WORDS };

/* In libnettle.so.8, an AES context is the round keys, and that of GCM is as here. */
typedef void Crypt(const void *context, size_t size_bytes, uint8_t *to, const uint8_t *from);
typedef struct {
    uint64_t iv[2], counter[2], hash[2], hashed_bytes, crypted_bytes;
} GcmContext;
enum { MAX_GCM_KEY_BYTES = 4096 };

static struct {
    Crypt *encrypt[KEY_SIZES], *decrypt[KEY_SIZES];
    void (*invert_key[KEY_SIZES])(void *to, const void *from);
    void (*encrypt_chained[KEY_SIZES])(const void *context, uint8_t *last, size_t size_bytes, uint8_t *to,
                                       const uint8_t *from);
    void (*gcm_set_key)(void *key, const void *context, Crypt *encrypt);
    void (*gcm_update)(GcmContext *context, const void *key, size_t size_bytes, const uint8_t *data);
} nettle;

static bool open_nettle(UNUSED const Method *method)
{
#define AES_IMPORTS(bits, index)                                                                                      \
    {"nettle_aes" #bits "_encrypt", &nettle.encrypt[index]}, {"nettle_aes" #bits "_decrypt", &nettle.decrypt[index]}, \
    {                                                                                                                 \
        "nettle_aes" #bits "_invert_key", &nettle.invert_key[index]                                                   \
    }
    static const Import imports[] = {AES_IMPORTS(128, 0),
                                     AES_IMPORTS(192, 1),
                                     AES_IMPORTS(256, 2),
                                     {"nettle_gcm_set_key", &nettle.gcm_set_key},
                                     {"nettle_gcm_update", &nettle.gcm_update},
                                     {0}};
    static Library library = {.soname = "libnettle.so.8", .imports = imports};
    return library_open(&library);
}

/* Nettle has these from version 3.8 on. */
static bool open_chaining(UNUSED const Method *method)
{
    static const Import imports[] = {{"nettle_cbc_aes128_encrypt", &nettle.encrypt_chained[0]},
                                     {"nettle_cbc_aes192_encrypt", &nettle.encrypt_chained[1]},
                                     {"nettle_cbc_aes256_encrypt", &nettle.encrypt_chained[2]},
                                     {0}};
    static Library library = {.soname = "libnettle.so.8", .imports = imports};
    return open_nettle(NULL) && library_open(&library);
}

typedef struct {
    _Alignas(BLOCK) uint32_t words[MAX_KEY_WORDS];
    Crypt *crypt;
    int32_t size; /* below KEY_SIZES */
} Key;

static void wipe(Key *key)
{
#pragma GCC unroll 16
    for (size_t at = 0; at < sizeof key->words; at += BLOCK)
        AT(volatile Bytes16, (char *)key->words + at) = (Bytes16){0};
}
#define SCOPED_KEY(name) Key name __attribute__((cleanup(wipe)))

/* A whole round key at a time, or Nettle's loads would have to wait for the stores. */
FOR_THIS_CPU static void swap_words(uint32_t *to, const uint32_t *from, int32_t count)
{
    for (int32_t i = 0; i < count; i += BLOCK / sizeof *to) {
        Bytes16 words = AT(const Bytes16, from + i);
        AT(Bytes16, to + i) =
            __builtin_shufflevector(words, words, 3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
    }
}

/* Fails for any cipher but AES, and if it was set up for the other direction. The JDK keeps the keys for both, and its
 * words are big-endian. */
static bool load_key(Key *key, const Object *cipher, bool decrypts)
{
    if (!cipher || object_class(cipher)->name != SYM(PROVIDER "AESCrypt") ||
        object_class(cipher)->loader != boot_loader)
        return false;
    const Array *both = (const Array *)READ_REFERENCE(PROVIDER "AESCrypt", "sessionK", cipher);
    const Array *words = has_range(both, 0, 2) ? (const Array *)array_get_ref(both, 0) : NULL;
    if (!words || READ_REFERENCE(PROVIDER "AESCrypt", "K", cipher) != array_get_ref(both, decrypts) ||
        words->length < WORDS_FOR_128_BITS || words->length > MAX_KEY_WORDS)
        return false;
    int32_t size = key->size = (words->length - WORDS_FOR_128_BITS) / MORE_WORDS;
    swap_words(key->words, ARRAY_DATA(uint32_t, words), WORDS_FOR_128_BITS + size * MORE_WORDS);
    if (decrypts)
        nettle.invert_key[size](key->words, key->words);
    key->crypt = decrypts ? nettle.decrypt[size] : nettle.encrypt[size];
    return true;
}

typedef struct {
    const uint8_t *from;
    uint8_t *to;
} Texts;

/* Whole blocks, in the same place or in two that are apart; otherwise `from` is NULL. */
static Texts find_texts(const Array *input, int32_t from, int32_t count, const Array *output, int32_t to)
{
    bool are_valid = has_range(input, from, count) && has_range(output, to, count) && count % BLOCK == 0 &&
                     (input != output || from == to || from + count <= to || to + count <= from);
    return are_valid ? (Texts){bytes_of(input) + from, bytes_of(output) + to} : (Texts){0};
}

static bool load_key_of_mode(Key *key, const Object *mode, bool decrypts)
{
    return load_key(key, READ_REFERENCE(PROVIDER "FeedbackCipher", "embeddedCipher", mode), decrypts);
}

static uint8_t *block_in(const Object *bytes)
{
    const Array *array = (const Array *)bytes;
    return array && array->length == BLOCK ? bytes_of(array) : NULL;
}

static uint64_t encrypt_block(const Object *cipher, const Array *input, int32_t from, const Array *output, int32_t to)
{
    SCOPED_KEY(key);
    Texts texts = find_texts(input, from, BLOCK, output, to);
    if (!texts.from || !load_key(&key, cipher, false))
        return REFUSED;
    key.crypt(key.words, BLOCK, texts.to, texts.from);
    return 0;
}

#define MODE_PARAMETERS \
    const Object *mode, const Array *input, int32_t from, int32_t count, const Array *output, int32_t to
#define MODE_TEXTS find_texts(input, from, count, output, to)

static uint64_t crypt_each(const Object *mode, Texts texts, int32_t count, bool decrypts)
{
    SCOPED_KEY(key);
    if (!texts.from || !load_key_of_mode(&key, mode, decrypts))
        return REFUSED;
    key.crypt(key.words, (size_t)count, texts.to, texts.from);
    return int_result(count);
}

static uint64_t encrypt_each(MODE_PARAMETERS)
{
    return crypt_each(mode, MODE_TEXTS, count, false);
}

static uint64_t decrypt_each(MODE_PARAMETERS)
{
    return crypt_each(mode, MODE_TEXTS, count, true);
}

static uint64_t encrypt_chained(MODE_PARAMETERS)
{
    SCOPED_KEY(key);
    Texts texts = MODE_TEXTS;
    uint8_t *last = block_in(READ_REFERENCE(PROVIDER "CipherBlockChaining", "r", mode));
    if (!texts.from || !last || !load_key_of_mode(&key, mode, false))
        return REFUSED;
    nettle.encrypt_chained[key.size](key.words, last, (size_t)count, texts.to, texts.from);
    return int_result(count);
}

static uint64_t decrypt_chained(MODE_PARAMETERS)
{
    SCOPED_KEY(key);
    Texts texts = MODE_TEXTS;
    uint8_t *last = block_in(READ_REFERENCE(PROVIDER "CipherBlockChaining", "r", mode)), chunk[CHUNK_BYTES];
    if (!texts.from || !last || !load_key_of_mode(&key, mode, true))
        return REFUSED;
    Bytes16 before = AT(Bytes16, last);
    for (int32_t start = 0; start < count; start += CHUNK_BYTES) {
        int32_t size_bytes = MIN(count - start, CHUNK_BYTES);
        key.crypt(key.words, (size_t)size_bytes, chunk, texts.from + start);
#pragma GCC unroll 4
        for (int32_t at = 0; at < size_bytes; at += BLOCK) {
            Bytes16 secret = AT(Bytes16, texts.from + start + at);
            AT(Bytes16, texts.to + start + at) = AT(Bytes16, chunk + at) ^ before;
            before = secret;
        }
    }
    AT(Bytes16, last) = before;
    return int_result(count);
}

/* From one boundary of blocks to another, which leaves no part of a block's key stream for the next call. */
static uint64_t crypt_by_counter(MODE_PARAMETERS)
{
    SCOPED_KEY(key);
    Texts texts = MODE_TEXTS;
    Unaligned64 *counter = (Unaligned64 *)block_in(READ_REFERENCE(PROVIDER "CounterMode", "counter", mode));
    if (!texts.from || !counter || READ_FIELD(int32_t, PROVIDER "CounterMode", "used", mode) != BLOCK ||
        !load_key_of_mode(&key, mode, false))
        return REFUSED;
    uint64_t high = be64toh(counter[0]), low = be64toh(counter[1]);
    _Alignas(BLOCK) uint8_t stream[CHUNK_BYTES];
    for (int32_t start = 0; start < count; start += CHUNK_BYTES) {
        int32_t size_bytes = MIN(count - start, CHUNK_BYTES);
        for (int32_t at = 0; at < size_bytes; at += BLOCK, high += !++low) {
            AT(uint64_t, stream + at) = htobe64(high);
            AT(uint64_t, stream + at + sizeof high) = htobe64(low);
        }
        key.crypt(key.words, (size_t)size_bytes, stream, stream);
#pragma GCC unroll 4
        for (int32_t at = 0; at < size_bytes; at += BLOCK)
            AT(Bytes16, texts.to + start + at) = AT(Bytes16, texts.from + start + at) ^ AT(Bytes16, stream + at);
    }
    counter[0] = htobe64(high);
    counter[1] = htobe64(low);
    return int_result(count);
}

/* Nettle asks a cipher for the hash's key, which the JDK has worked out already. */
static void give_hash_key(const void *words, UNUSED size_t size_bytes, uint8_t *to, UNUSED const uint8_t *from)
{
    for (size_t i = 0; i < 2; i++)
        ((Unaligned64 *)to)[i] = htobe64(((const uint64_t *)words)[i]);
}

static uint64_t hash_blocks(const Array *input, int32_t from, int32_t blocks, const Array *state, const Array *hash_key)
{
    if (!has_range(input, from, (int64_t)blocks * BLOCK) || !has_range(state, 0, 2) || !has_range(hash_key, 0, 2))
        return REFUSED;
    _Alignas(BLOCK) uint8_t key[MAX_GCM_KEY_BYTES];
    uint64_t *words = ARRAY_DATA(uint64_t, state);
    _Alignas(BLOCK) GcmContext context = {.hash = {htobe64(words[0]), htobe64(words[1])}};
    nettle.gcm_set_key(key, ARRAY_DATA(uint64_t, hash_key), give_hash_key);
    nettle.gcm_update(&context, key, (size_t)blocks * BLOCK, bytes_of(input) + from);
    words[0] = be64toh(context.hash[0]);
    words[1] = be64toh(context.hash[1]);
    return 0;
}

#define CRYPTS(function) FILLS(BYTE, function), .is_partial = true, .prepare = open_nettle

const Routine cipher_routines[] = {
    {PROVIDER "AESCrypt", "implEncryptBlock", "([BI[BI)V", CRYPTS(encrypt_block)},
    {PROVIDER "ElectronicCodeBook", "implECBEncrypt", "([BII[BI)I", CRYPTS(encrypt_each)},
    {PROVIDER "ElectronicCodeBook", "implECBDecrypt", "([BII[BI)I", CRYPTS(decrypt_each)},
    {PROVIDER "CipherBlockChaining", "implEncrypt", "([BII[BI)I", FILLS(BYTE, encrypt_chained), .is_partial = true,
     .prepare = open_chaining},
    {PROVIDER "CipherBlockChaining", "implDecrypt", "([BII[BI)I", CRYPTS(decrypt_chained)},
    {PROVIDER "CounterMode", "implCrypt", "([BII[BI)I", CRYPTS(crypt_by_counter)},
    {PROVIDER "GHASH", "processBlocks", "([BII[J[J)V", FILLS(LONG, hash_blocks), .prepare = open_nettle},
    {0},
};
