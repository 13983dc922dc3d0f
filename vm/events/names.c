#include "vm/events/names.h"

#include <string.h>

#include "vm/link/class.h"

char *method_label(Arena *arena, const Method *method)
{
    return arena_printf(arena, "%s::%s", class_external_name(arena, method->owner), method->name->text);
}

const char *origin_name(Origin origin)
{
    return origin == ORIGIN_DISK_CACHE ? "disk_cache" : origin == ORIGIN_SNAPSHOT ? "snapshot" : "this_run";
}

void text_add_class(Text *text, const Class *c, Syntax syntax)
{
    if (class_is_array(c) || c->flags & CLASS_HIDDEN) {
        SCOPED_ARENA(arena);
        return text_add_escaped(text, class_external_name(&arena, c), syntax);
    }
    size_t start = text->length;
    text_add_escaped(text, c->name->text, syntax);
    for (char *at = text->chars + start, *end = text->chars + text->length; at < end; at++)
        *at = *at == '/' ? '.' : *at;
}

void text_add_method(Text *text, const Method *method, Syntax syntax)
{
    text_add_class(text, method->owner, syntax);
    text_add(text, "::");
    text_add_escaped(text, method->name->text, syntax);
    text_add_escaped(text, method->descriptor->text, syntax);
}

/* The method that javac has made of the lambda's body, if the class calls one. */
static const char *lambda_body(const ConstantPool *pool)
{
    for (uint32_t i = 1; i < pool->count; i++) {
        bool is_method = pool_tag(pool, i) == CONSTANT_METHODREF || pool_tag(pool, i) == CONSTANT_INTERFACE_METHODREF;
        if (is_method && strncmp(pool_member_name(pool, i)->text, "lambda$", strlen("lambda$")) == 0)
            return pool_member_name(pool, i)->text;
    }
    return NULL;
}

static uint32_t hash_of_code(const Class *c)
{
    uint32_t hash = 0;
    for (uint32_t i = 1; i < c->pool.count; i++)
        if (pool_tag(&c->pool, i) == CONSTANT_UTF8 && !strstr(pool_utf8(&c->pool, i)->text, "0x0000"))
            hash = hash * 31 + pool_utf8(&c->pool, i)->hash;
    for (const Method *method = c->methods; method < c->methods + c->method_count; method++)
        hash = hash * 31 + (method->bytecode ? hash_bytes(method->bytecode, method->bytecode_length) : 0);
    return hash;
}

char *class_stable_name(Arena *arena, const Class *hidden)
{
    char *name = class_external_name(arena, hidden);
    *strrchr(name, '/') = '\0';
    const char *body = strstr(name, "$$Lambda") ? lambda_body(&hidden->pool) : NULL;
    return body ? arena_printf(arena, "%s/%s", name, body) : arena_printf(arena, "%s/%08x", name, hash_of_code(hidden));
}
