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

static Method *add_methods(Maker *m, const Class *c)
{
    Method *offset = image_add(&m->image, c->methods, c->method_count * sizeof(Method));
    for (uint32_t i = 0; i < c->method_count; i++) {
        const Method *original = &c->methods[i];
        size_t code_bytes = ALIGN_UP((size_t)original->bytecode_length, sizeof(uint16_t)) +
                            original->exception_count * sizeof(ExceptionEntry);
        const Kind *arg_kinds = image_add(&m->image, original->arg_kinds, original->arg_count);
        const uint8_t *bytecode = image_add(&m->image, original->bytecode, code_bytes);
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

static void restore_pool(ConstantPool *pool, char *base, const uint8_t *class_file)
{
    RELOCATE(pool->tags, base);
    RELOCATE(pool->entries, base);
    if (pool->bootstrap_count)
        RELOCATE(pool->bootstraps, base);
    for (uint32_t i = 0; i < pool->bootstrap_count; i++)
        RELOCATE(((BootstrapMethod *)pool->bootstraps)[i].arguments, base);

    const SavedText *texts = (const SavedText *)pool->entries;
    for (uint32_t i = 1; i < pool->count; i++)
        if (pool->tags[i] == CONSTANT_UTF8)
            symbol_prefetch(texts[i].hash);
    for (uint32_t i = 1; i < pool->count; i++) {
        if (pool->tags[i] != CONSTANT_UTF8)
            continue;
        const uint8_t *text = class_file + texts[i].text_offset;
        pool->entries[i].utf8 = symbol_intern_hashed((const char *)text, read_u2(text - 2), texts[i].hash);
    }
}

static void restore_symbol(const Class *c, Symbol **symbol)
{
    *symbol = *symbol ? pool_utf8(&c->pool, (uint32_t)(uintptr_t)*symbol) : NULL;
}

void class_image_restore(Bytes image, const ParseRequest *request, ParsedClass *parsed)
{
    memcpy(parsed, image.data, sizeof(Header));
    Class *c = &parsed->draft;
    c->zone = request->zone;
    char *base = (char *)class_copy(c, image.data + sizeof(Header), image.length - sizeof(Header)) - sizeof(Header);
    restore_pool(&c->pool, base, request->bytes);
    restore_symbol(c, &c->name);
    restore_symbol(c, &parsed->super_name);
    RELOCATE(parsed->interface_names, base);
    for (uint32_t i = 0; i < c->interface_count; i++)
        restore_symbol(c, &parsed->interface_names[i]);
    RELOCATE_UNLESS_NULL(c->attributes, base);
    RELOCATE(c->fields, base);
    RELOCATE(c->methods, base);
    for (Field *field = c->fields; field < c->fields + c->field_count; field++) {
        restore_symbol(c, &field->name);
        restore_symbol(c, &field->descriptor);
        RELOCATE_UNLESS_NULL(field->attributes, base);
    }
    for (Method *method = c->methods; method < c->methods + c->method_count; method++) {
        restore_symbol(c, &method->name);
        restore_symbol(c, &method->descriptor);
        RELOCATE(method->arg_kinds, base);
        RELOCATE_UNLESS_NULL(method->bytecode, base);
        RELOCATE_UNLESS_NULL(method->attributes, base);
    }
    class_index_fields(c);
    class_index_methods(c);
}
