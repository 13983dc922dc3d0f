/* The format is that of reachability-metadata-schema-v1.2.0.json. There, naming a type allows every query of it, and
 * a member is listed only if it is called or accessed. */
#include "runtime/reflect/trace.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vm/classfile/descriptor.h"
#include "vm/flags/flags.h"
#include "vm/link/loader.h"

static FILE *file;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* A set is an object whose keys are the texts of its elements. This one has an entry for each type; an entry's
 * "methods" and "fields" are sets too. */
static json_t *types;

void reflection_trace_open(void)
{
    if (!flags.ReflectionTrace)
        return;
    if (!(file = fopen(flags.ReflectionTrace, "we")))
        exit_with_error("cannot write %s: %s", flags.ReflectionTrace, strerror(errno));
    types = json_object();
}

static uint32_t surrogate_bits(const uint8_t *sequence)
{
    return (sequence[1] & 0xfU) << 6 | (sequence[2] & 0x3fU);
}

/* From modified UTF-8, which spells each half of a surrogate pair by itself. NULL for text that is not Unicode. */
static json_t *json_name(const char *name)
{
    SCOPED_ARENA(arena);
    uint8_t *text = arena_alloc(&arena, strlen(name) + 1), *end = text;
    for (const uint8_t *at = (const uint8_t *)name; *at;) {
        if (at[0] != 0xed || at[1] >> 4 != 0xa || !at[2] || at[3] != 0xed || at[4] >> 4 != 0xb || !at[5]) {
            *end++ = *at++;
            continue;
        }
        uint32_t code = 0x10000 + (surrogate_bits(at) << 10 | surrogate_bits(at + 3));
        *end++ = (uint8_t)(0xf0 | code >> 18);
        for (int shift = 12; shift >= 0; shift -= 6)
            *end++ = (uint8_t)(0x80 | (code >> shift & 0x3f));
        at += 6;
    }
    return json_stringn((char *)text, (size_t)(end - text));
}

static json_t *json_class_name(const char *name)
{
    SCOPED_ARENA(arena);
    return json_name(name[0] == '[' ? descriptor_source_name(&arena, name) : name_with_dots(&arena, name));
}

/* NULL for a class that has no name to be found by. */
static json_t *describe_type(const Class *c)
{
    const Class *element = c;
    while (class_is_array(element))
        element = element->component;
    if (element->flags & CLASS_HIDDEN)
        return NULL;
    if (!c->super || c->super->name != SYM("java/lang/reflect/Proxy") || !strstr(c->name->text, "$Proxy"))
        return json_class_name(c->name->text);
    json_t *interfaces = json_array();
    for (uint32_t i = 0; i < c->interface_count; i++)
        json_array_append_new(interfaces, json_class_name(c->interfaces[i]->name->text));
    return json_pack("{so}", "proxy", interfaces);
}

/* Takes over `element`, and returns the one that the set has now. */
static json_t *add_to_set(json_t *set, json_t *element)
{
    char *key = json_dumps(element, JSON_COMPACT);
    if (json_object_get(set, key))
        json_decref(element);
    else
        json_object_set_new(set, key, element);
    element = json_object_get(set, key);
    free(key);
    return element;
}

/* Takes over `type` and `member`. With no `member`, the property, if any, becomes true. */
static void note(json_t *type, const char *property, json_t *member)
{
    if (!json_is_string(type)) { /* a proxy's entry covers all uses of it */
        json_decref(member);
        member = NULL;
        property = NULL;
    }
    if (!type)
        return;
    pthread_mutex_lock(&lock);
    json_t *entry = add_to_set(types, json_pack("{so}", "type", type));
    if (property && !json_object_get(entry, property))
        json_object_set_new(entry, property, member ? json_object() : json_true());
    if (member)
        add_to_set(json_object_get(entry, property), member);
    pthread_mutex_unlock(&lock);
}

void note_reached_class_use(const Class *c, const char *use)
{
    if (file)
        note(describe_type(c), use, NULL);
}

void note_reached_class(const Class *c)
{
    note_reached_class_use(c, NULL);
}

void note_reached_missing_class(const char *internal_name)
{
    if (file && internal_name[0] && internal_name[0] != '[')
        note(json_class_name(internal_name), NULL, NULL);
}

void note_reached_method(const Method *method)
{
    if (!file)
        return;
    SCOPED_ARENA(arena);
    json_t *parameters = json_array();
    for (const char *type = method->descriptor->text + 1; *type != ')'; type = descriptor_skip_type(type))
        json_array_append_new(parameters, json_name(descriptor_source_name(&arena, type)));
    note(describe_type(method->owner), "methods",
         json_pack("{soso}", "name", json_name(method->name->text), "parameterTypes", parameters));
}

void note_reached_field(const Field *field)
{
    if (file)
        note(describe_type(field->owner), "fields", json_pack("{so}", "name", json_name(field->name->text)));
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Sorted, so that the file does not depend on the order in which threads ran. */
static json_t *set_to_array(json_t *set)
{
    SCOPED_ARENA(arena);
    const char **keys = ARENA_NEW(&arena, const char *, json_object_size(set) + 1);
    size_t count = 0;
    for (void *at = json_object_iter(set); at; at = json_object_iter_next(set, at))
        keys[count++] = json_object_iter_key(at);
    qsort(keys, count, sizeof *keys, compare_texts);
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append(array, json_object_get(set, keys[i]));
    return array;
}

/* The world is stopped for good. */
void reflection_trace_write(void)
{
    if (!file)
        return;
    static const char *const lists[] = {"methods", "fields"};
    json_t *entries = set_to_array(types);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        for (size_t list = 0; list < COUNT_OF(lists); list++)
            if (json_object_get(entry, lists[list]))
                json_object_set_new(entry, lists[list], set_to_array(json_object_get(entry, lists[list])));
    }
    json_t *root = json_pack("{so}", "reflection", entries);
    bool has_failed = json_dumpf(root, file, JSON_INDENT(2)) != 0 || fputc('\n', file) == EOF;
    if (fclose(file) != 0 || has_failed)
        warn_user("cannot write %s: %s", flags.ReflectionTrace, strerror(errno));
    file = NULL;
    json_decref(root);
}
