#include "runtime/modules/jar_lookup.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "vm/base/library.h"
#include "vm/heap/object.h"
#include "vm/link/java_string.h"
#include "vm/link/known.h"
#include "vm/thread/monitor.h"

#define CLASS_PATH "jdk/internal/loader/URLClassPath"
#define JAR_FILE "java/util/jar/JarFile"
#define ZIP_FILE "java/util/zip/ZipFile"
#define ZIP_SOURCE ZIP_FILE "$Source"
#define GET_REF(object, class_name, field) object_get_ref(object, KNOWN_OFFSET(t, class_name, field))
#define GET(Type, object, class_name, field) OBJECT_FIELD(Type, object, KNOWN_OFFSET(t, class_name, field))

/* Offsets in the headers of PKWARE's APPNOTE, 4.3.7 and 4.3.12. */
enum { LOCAL_NAME_LENGTH = 26, LOCAL_EXTRA_LENGTH = 28, LOCAL_BYTES = 30 };
enum { METHOD = 10, STORED_SIZE = 20, SIZE = 24, NAME_LENGTH = 28, LOCAL_OFFSET = 42, NAME = 46 };

enum { LARGEST_CLASS_BYTES = 16 << 20, OLDEST_JAR_VERSION = 8, NEWEST_JAR_VERSION = 25 };
enum { NOT_THERE = -1 };

static uint32_t little_u2(const uint8_t *bytes)
{
    return bytes[0] | bytes[1] << 8;
}

static uint32_t little_u4(const uint8_t *bytes)
{
    return little_u2(bytes) | little_u2(bytes + 2) << 16;
}

typedef struct {
    const char *text;
    uint32_t hash;   /* String.hashCode of the text with a slash after it, as in ZipCoder */
    uint32_t weight; /* of the hash of anything before it */
} EntryName;

static EntryName entry_name(const char *text)
{
    EntryName name = {text, 0, 31};
    for (; *text; text++, name.weight *= 31)
        name.hash = name.hash * 31 + (uint8_t)*text;
    name.hash = name.hash * 31 + '/';
    return name;
}

/* The position in the central directory of the first entry with that hash. */
static int32_t find_hash(Thread *t, const Object *zip, uint32_t hash)
{
    if (GET(int32_t, zip, ZIP_SOURCE, "total") == 0)
        return NOT_THERE;
    const int32_t *table = ARRAY_DATA(int32_t, GET_REF(zip, ZIP_SOURCE, "table"));
    const int32_t *entries = ARRAY_DATA(int32_t, GET_REF(zip, ZIP_SOURCE, "entries")); /* hash, next, position */
    int32_t length = GET(int32_t, zip, ZIP_SOURCE, "tablelen");
    for (int32_t i = table[(hash & INT32_MAX) % length]; i != NOT_THERE; i = entries[i + 1])
        if ((uint32_t)entries[i] == hash)
            return entries[i + 2];
    return NOT_THERE;
}

static bool may_have_version(Thread *t, const Object *zip, EntryName name)
{
    uint32_t folder_hash = entry_name("META-INF/versions").hash;
    for (uint32_t version = OLDEST_JAR_VERSION; version <= NEWEST_JAR_VERSION; version++) {
        uint32_t hash = version < 10 ? folder_hash : folder_hash * 31 + '0' + version / 10;
        hash = (hash * 31 + '0' + version % 10) * 31 + '/';
        if (find_hash(t, zip, hash * name.weight + name.hash) != NOT_THERE)
            return true;
    }
    return false;
}

static const JarEntry left_to_java = {.file = -1};

static JarEntry entry_at(Thread *t, const Object *zip, int32_t position, EntryName name)
{
    const uint8_t *header = ARRAY_DATA(uint8_t, GET_REF(zip, ZIP_SOURCE, "cen")) + position;
    const Object *descriptor = GET_REF(GET_REF(zip, ZIP_SOURCE, "zfile"), "java/io/RandomAccessFile", "fd");
    JarEntry entry = {
        .file = GET(int32_t, descriptor, "java/io/FileDescriptor", "fd"),
        .header_offset = GET(int64_t, zip, ZIP_SOURCE, "locpos") + little_u4(header + LOCAL_OFFSET),
        .stored_bytes = little_u4(header + STORED_SIZE),
        .size_bytes = little_u4(header + SIZE),
        .is_deflated = little_u2(header + METHOD) != 0,
    };
    size_t length = strlen(name.text);
    bool is_same_name = little_u2(header + NAME_LENGTH) == length && memcmp(header + NAME, name.text, length) == 0;
    bool is_signed = GET_REF(zip, ZIP_SOURCE, "signatureMetaNames") != NULL;
    bool is_huge = entry.stored_bytes > LARGEST_CLASS_BYTES || entry.size_bytes > LARGEST_CLASS_BYTES ||
                   little_u4(header + LOCAL_OFFSET) == UINT32_MAX;
    return is_same_name && !is_signed && !is_huge ? entry : left_to_java;
}

/* Returns whether the search is over. */
static bool look_in_jar(Thread *t, const Object *loader, EntryName name, JarEntry *found)
{
    const Object *jar = GET_REF(loader, CLASS_PATH "$JarLoader", "jar");
    if (!jar || object_class(jar)->name != SYM(JAR_FILE) || GET(bool, jar, ZIP_FILE, "closeRequested") ||
        !GET(bool, jar, JAR_FILE, "hasCheckedSpecialAttributes"))
        return true;
    const Object *zip = GET_REF(GET_REF(jar, ZIP_FILE, "res"), ZIP_FILE "$CleanableResource", "zsrc");
    if (GET(bool, jar, JAR_FILE, "isMultiRelease") && may_have_version(t, zip, name))
        return true;
    int32_t position = find_hash(t, zip, name.hash);
    if (position != NOT_THERE)
        *found = entry_at(t, zip, position, name);
    return position != NOT_THERE;
}

static bool is_ascii(const char *text)
{
    while (*text && !(*text & 0x80))
        text++;
    return !*text;
}

static bool folder_may_have(Thread *t, const Object *loader, EntryName name)
{
    SCOPED_ARENA(arena);
    const Object *folder = GET_REF(GET_REF(loader, CLASS_PATH "$FileLoader", "dir"), "java/io/File", "path");
    const char *path = arena_printf(&arena, "%s/%s", string_text(&arena, folder), name.text);
    return !is_ascii(path) || access(path, F_OK) == 0 || errno != ENOENT;
}

static JarEntry search(Thread *t, const Object *loaders, EntryName name)
{
    JarEntry found = left_to_java;
    for (int32_t i = 0; i < GET(int32_t, loaders, "java/util/ArrayList", "size"); i++) {
        const Object *loader = array_get_ref((Array *)GET_REF(loaders, "java/util/ArrayList", "elementData"), i);
        const Symbol *type = object_class(loader)->name;
        if (type == SYM(CLASS_PATH "$JarLoader")
                ? look_in_jar(t, loader, name, &found)
                : type != SYM(CLASS_PATH "$FileLoader") || folder_may_have(t, loader, name))
            break;
    }
    return found;
}

JarEntry jar_lookup(Thread *t, Object *class_loader, const char *file_name)
{
    Object *class_path = GET_REF(class_loader, "jdk/internal/loader/BuiltinClassLoader", "ucp");
    if (!class_path || !is_ascii(file_name))
        return left_to_java;
    monitor_enter(t, class_path);
    JarEntry found = search(t, GET_REF(class_path, CLASS_PATH, "loaders"), entry_name(file_name));
    monitor_exit(t, class_path);
    return found;
}

/* libdeflate, which is twice as fast as the JDK's zlib. */
static void *(*new_inflater)(void);
static void (*free_inflater)(void *inflater);
static int (*inflate_all)(void *inflater, const void *from, size_t from_bytes, void *to, size_t to_bytes, size_t *made);

static bool inflate_exactly(const void *from, size_t from_bytes, void *to, size_t to_bytes)
{
    static const Import imports[] = {{"libdeflate_alloc_decompressor", &new_inflater},
                                     {"libdeflate_free_decompressor", &free_inflater},
                                     {"libdeflate_deflate_decompress", &inflate_all},
                                     {0}};
    static Library library = {.soname = "libdeflate.so.0", .imports = imports};
    void *inflater = library_open(&library) ? new_inflater() : NULL;
    if (!inflater)
        return false;
    bool is_exact = inflate_all(inflater, from, from_bytes, to, to_bytes, NULL) == 0;
    free_inflater(inflater);
    return is_exact;
}

Bytes jar_read(Arena *arena, JarEntry entry)
{
    uint8_t header[LOCAL_BYTES];
    if (pread(entry.file, header, LOCAL_BYTES, entry.header_offset) != LOCAL_BYTES || memcmp(header, "PK\3\4", 4) != 0)
        return (Bytes){0};
    int64_t offset = entry.header_offset + LOCAL_BYTES + little_u2(header + LOCAL_NAME_LENGTH) +
                     little_u2(header + LOCAL_EXTRA_LENGTH);
    uint8_t *stored = arena_alloc(arena, entry.stored_bytes);
    if (pread(entry.file, stored, entry.stored_bytes, offset) != entry.stored_bytes)
        return (Bytes){0};
    if (!entry.is_deflated)
        return entry.stored_bytes == entry.size_bytes ? (Bytes){stored, entry.size_bytes} : (Bytes){0};
    uint8_t *bytes = arena_alloc(arena, entry.size_bytes);
    return inflate_exactly(stored, entry.stored_bytes, bytes, entry.size_bytes) ? (Bytes){bytes, entry.size_bytes}
                                                                                : (Bytes){0};
}
