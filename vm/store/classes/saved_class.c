#include "vm/store/classes/saved_class.h"

#include <stdlib.h>

#include "vm/store/classes/image.h"
#include "vm/store/classes/parts.h"
#include "vm/store/store.h"

static Hash key_of(const ParseRequest *request, Hash content)
{
    bool options[] = {request->check_syntax, request->keep_stack_maps, request->trusted, preview_features_enabled};
    return hash_extend(content, options, sizeof options);
}

static SavedClass *attach(Class *c, Hash key)
{
    c->saved = CLASS_NEW(c, SavedClass, 1);
    c->saved->key = key;
    return c->saved;
}

static bool restore(StoreEntry entry, Hash key, const ParseRequest *request, ParsedClass *result)
{
    const Part *parsed = entry.bytes;
    if (!parts_are_well_formed(entry.bytes, entry.size_bytes) ||
        !class_image_restore((Bytes){parsed->bytes, parsed->size_bytes}, request, result))
        return false;
    Class *c = &result->draft;
    SavedClass *saved = attach(c, key);
    saved->code = CLASS_NEW(c, RegisterCode *, c->method_count);
    for (size_t offset = 0; offset < entry.size_bytes;) {
        const Part *part = (const Part *)((const char *)entry.bytes + offset);
        offset += part_size_bytes(part);
        if (part->number == PART_VERDICT)
            saved->verdict = (Bytes){class_copy(c, part->bytes, part->size_bytes), part->size_bytes};
        else if (part->number >= PART_FIRST_METHOD && part->number - PART_FIRST_METHOD < c->method_count)
            saved->code[part->number - PART_FIRST_METHOD] =
                code_image_restore((Bytes){part->bytes, part->size_bytes}, c);
    }
    return true;
}

bool saved_class_parse(Thread *t, Arena *arena, const ParseRequest *request, Hash content, ParsedClass *result)
{
    Hash key = key_of(request, content);
    StoreEntry entry = store_is_warm() ? store_get(STORE_CLASS, key) : (StoreEntry){0};
    bool is_restored = entry.bytes && restore(entry, key, request, result);
    free(entry.bytes);
    if (is_restored)
        return true;
    if (!classfile_parse(t, arena, request, result))
        return false;
    if (store_is_writable()) {
        parts_add(key, result->draft.name, PART_PARSED, class_image_make(arena, result));
        attach(&result->draft, key);
    }
    return true;
}

void saved_class_adopt_code(Class *c)
{
    for (uint32_t i = 0; class_is_from_store(c) && i < c->method_count; i++)
        if (c->saved->code[i])
            c->saved->code[i]->owner = c;
}

void saved_class_add_code(const Method *method, const RegisterCode *code)
{
    const Class *c = method->owner;
    if (!c->saved || !store_is_writable())
        return;
    SCOPED_ARENA(arena);
    uint32_t number = PART_FIRST_METHOD + (uint32_t)(method - c->methods);
    parts_add(c->saved->key, c->name, number, code_image_make(&arena, code));
}

void saved_class_add_verdict(const Class *c, Bytes verdict)
{
    if (c->saved && store_is_writable())
        parts_add(c->saved->key, c->name, PART_VERDICT, verdict);
}
