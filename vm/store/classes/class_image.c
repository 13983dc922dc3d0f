/* The image of a parsed class. It has no symbols: a Utf8 constant says where its text is in the class file, and
 * everything else names a symbol by the index of that constant. */
#include "vm/classfile/attributes.h"
#include "vm/store/classes/image.h"

/* It starts the image, and is the one piece that does not go to metadata. */
typedef ParsedClass Header;

/* In place of the symbol of a Utf8 constant. */
typedef struct {
    uint32_t hash, text_offset;
} SavedText;
_Static_assert(sizeof(SavedText) == sizeof(ConstantEntry), "it takes the place of the entry");

typedef struct {
    Image image;
    const ConstantPool *pool;
    uint16_t *index_by_hash; /* of the Utf8 constants, by open addressing */
    uint32_t mask;
} Maker;

static uint16_t *index_slot(const Maker *m, const Symbol *symbol)
{
    uint32_t slot = symbol->hash;
    while (m->index_by_hash[slot & m->mask] && pool_utf8(m->pool, m->index_by_hash[slot & m->mask]) != symbol)
        slot++;
    return &m->index_by_hash[slot & m->mask];
}

static Symbol *index_of(const Maker *m, const Symbol *symbol)
{
    return symbol ? (Symbol *)(uintptr_t)*index_slot(m, symbol) : NULL;
}

static const Attributes *add_attributes(Maker *m, const Attributes *attributes)
{
    return image_add(&m->image, attributes, attributes_size_bytes(attributes));
}

static void add_pool(Maker *m, ConstantPool *pool, const uint32_t *text_offsets)
{
    pool->tags = image_add(&m->image, pool->tags, pool->count);
    pool->entries = image_add(&m->image, pool->entries, pool->count * sizeof(ConstantEntry));
    for (uint16_t i = 1; i < pool->count; i++) {
        if (m->pool->tags[i] != CONSTANT_UTF8)
            continue;
        *index_slot(m, pool_utf8(m->pool, i)) = i;
        IMAGE_AT(&m->image, SavedText, pool->entries)[i] = (SavedText){pool_utf8(m->pool, i)->hash, text_offsets[i]};
    }
    pool->bootstraps = image_add(&m->image, pool->bootstrap_count ? pool->bootstraps : NULL,
                                 pool->bootstrap_count * sizeof(BootstrapMethod));
    for (uint32_t i = 0; i < pool->bootstrap_count; i++) {
        const BootstrapMethod *method = &m->pool->bootstraps[i];
        const uint16_t *arguments = image_add(&m->image, method->arguments, method->argument_count * sizeof(uint16_t));
        IMAGE_AT(&m->image, BootstrapMethod, pool->bootstraps)[i].arguments = arguments;
    }
}

static Field *add_fields(Maker *m, const Class *c)
{
    Field *offset = image_add(&m->image, c->fields, c->field_count * sizeof(Field));
    for (uint32_t i = 0; i < c->field_count; i++) {
        const Attributes *attributes = add_attributes(m, c->fields[i].attributes);
        Field *field = IMAGE_AT(&m->image, Field, offset) + i;
        field->name = index_of(m, field->name);
        field->descriptor = index_of(m, field->descriptor);
        field->attributes = attributes;
    }
    return offset;
}

/* The bytecode, and the exception table after it. */
static size_t code_bytes(const Method *method)
{
    return ALIGN_UP((size_t)method->bytecode_length, sizeof(uint16_t)) +
           method->exception_count * sizeof(ExceptionEntry);
}

static Method *add_methods(Maker *m, const Class *c)
{
    Method *offset = image_add(&m->image, c->methods, c->method_count * sizeof(Method));
    for (uint32_t i = 0; i < c->method_count; i++) {
        const Method *original = &c->methods[i];
        const Kind *arg_kinds = image_add(&m->image, original->arg_kinds, original->arg_count);
        const uint8_t *bytecode = image_add(&m->image, original->bytecode, code_bytes(original));
        const Attributes *attributes = add_attributes(m, original->attributes);
        Method *method = IMAGE_AT(&m->image, Method, offset) + i;
        method->name = index_of(m, method->name);
        method->descriptor = index_of(m, method->descriptor);
        method->arg_kinds = arg_kinds;
        method->bytecode = bytecode;
        method->attributes = attributes;
    }
    return offset;
}

Bytes class_image_make(Arena *arena, const ParsedClass *parsed)
{
    const Class *original = &parsed->draft;
    Maker *m = &(Maker){.image = image_new(arena, 64 + 2 * original->pool.count + 40 * original->method_count),
                        .pool = &original->pool};
    m->mask = UINT32_MAX >> __builtin_clz(2U * original->pool.count);
    m->index_by_hash = ARENA_NEW(arena, uint16_t, m->mask + 1);
    Header header;
    memcpy(&header, parsed, sizeof header);
    image_add(&m->image, &header, sizeof header);

    Class *c = &header.draft;
    add_pool(m, &c->pool, parsed->text_offsets);
    c->fields = add_fields(m, original);
    c->methods = add_methods(m, original);
    c->attributes = add_attributes(m, c->attributes);
    c->name = index_of(m, c->name);
    c->zone = NULL;
    c->field_index = c->method_index = NULL;
    header.text_offsets = NULL;
    header.super_name = index_of(m, parsed->super_name);
    header.interface_names = image_add(&m->image, parsed->interface_names, c->interface_count * sizeof(Symbol *));
    for (uint32_t i = 0; i < c->interface_count; i++)
        IMAGE_AT(&m->image, Symbol *, header.interface_names)[i] = index_of(m, parsed->interface_names[i]);
    memcpy(m->image.words.items, &header, sizeof header);
    return image_bytes(&m->image);
}

static bool restore_texts(ConstantPool *pool, const ParseRequest *request)
{
    const SavedText *texts = (const SavedText *)pool->entries;
    for (uint32_t i = 1; i < pool->count; i++)
        if (pool->tags[i] == CONSTANT_UTF8)
            symbol_prefetch(texts[i].hash);
    for (uint32_t i = 1; i < pool->count; i++) {
        if (pool->tags[i] != CONSTANT_UTF8)
            continue;
        size_t offset = texts[i].text_offset;
        if (offset < 2 || offset > request->length)
            return false;
        const uint8_t *text = request->bytes + offset;
        if (read_u2(text - 2) > request->length - offset)
            return false;
        pool->entries[i].utf8 = symbol_intern_hashed((const char *)text, read_u2(text - 2), texts[i].hash);
    }
    return true;
}

static bool restore_pool(ImageReader *reader, ConstantPool *pool)
{
    if (!IMAGE_TAKE(reader, pool->tags, pool->count) || !IMAGE_TAKE(reader, pool->entries, pool->count) ||
        !IMAGE_TAKE(reader, pool->bootstraps, pool->bootstrap_count))
        return false;
    BootstrapMethod *methods = (BootstrapMethod *)pool->bootstraps;
    for (uint32_t i = 0; i < pool->bootstrap_count; i++)
        if (!IMAGE_TAKE(reader, methods[i].arguments, methods[i].argument_count))
            return false;
    return true;
}

static bool restore_symbol(const Class *c, Symbol **symbol)
{
    uintptr_t index = (uintptr_t)*symbol;
    if (!index || index >= c->pool.count || c->pool.tags[index] != CONSTANT_UTF8)
        return false;
    *symbol = pool_utf8(&c->pool, (uint32_t)index);
    return true;
}

static bool restore_attributes(ImageReader *reader, const Attributes **attributes)
{
    const Attributes *next = (const Attributes *)reader->next;
    return !*attributes || (attributes_lie_within(next, image_left_bytes(reader)) &&
                            (*attributes = image_take(reader, attributes_size_bytes(next))));
}

static bool restore_fields(ImageReader *reader, Class *c)
{
    if (!IMAGE_TAKE(reader, c->fields, c->field_count))
        return false;
    for (Field *field = c->fields; field < c->fields + c->field_count; field++)
        if (!restore_symbol(c, &field->name) || !restore_symbol(c, &field->descriptor) ||
            !restore_attributes(reader, &field->attributes))
            return false;
    class_index_fields(c);
    return true;
}

static bool restore_methods(ImageReader *reader, Class *c)
{
    if (!IMAGE_TAKE(reader, c->methods, c->method_count))
        return false;
    for (Method *method = c->methods; method < c->methods + c->method_count; method++)
        if (!restore_symbol(c, &method->name) || !restore_symbol(c, &method->descriptor) ||
            !IMAGE_TAKE(reader, method->arg_kinds, method->arg_count) ||
            (method->bytecode && !IMAGE_TAKE(reader, method->bytecode, code_bytes(method))) ||
            !restore_attributes(reader, &method->attributes))
            return false;
    class_index_methods(c);
    return true;
}

static bool restore_names(ImageReader *reader, ParsedClass *parsed)
{
    Class *c = &parsed->draft;
    if (!IMAGE_TAKE(reader, parsed->interface_names, c->interface_count))
        return false;
    for (uint32_t i = 0; i < c->interface_count; i++)
        if (!restore_symbol(c, &parsed->interface_names[i]))
            return false;
    return restore_symbol(c, &c->name) && (!parsed->super_name || restore_symbol(c, &parsed->super_name)) &&
           pool_tag(&c->pool, c->this_class_index) == CONSTANT_CLASS;
}

bool class_image_restore(Bytes image, const ParseRequest *request, ParsedClass *parsed)
{
    if (image.length < sizeof(Header))
        return false;
    memcpy(parsed, image.data, sizeof(Header));
    Class *c = &parsed->draft;
    c->zone = request->zone;
    ImageReader reader = image_copy_for(c, image.data + sizeof(Header), image.length - sizeof(Header));
    return restore_pool(&reader, &c->pool) && restore_texts(&c->pool, request) && restore_fields(&reader, c) &&
           restore_methods(&reader, c) && restore_attributes(&reader, &c->attributes) &&
           restore_names(&reader, parsed) && !image_left_bytes(&reader);
}
