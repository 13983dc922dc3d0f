/* Reads tables of attributes, and checks the attributes of a class (JVMS 4.7). */
#include <string.h>
#include <sys/param.h>

#include "vm/classfile/parser_state.h"

static AttributeKind kind_at(Parser *p, uint32_t name_index, AttributePlace place)
{
    if (UNLIKELY(!has_tag(p, name_index, CONSTANT_UTF8))) {
        REQUIRE(p, place != ON_CLASS, "Attribute name has bad constant pool index %u", name_index);
        REQUIRE(p, false, "Invalid %s index %u",
                place == ON_FIELD    ? "field attribute"
                : place == ON_METHOD ? "method attribute name"
                : place == ON_CODE   ? "code attribute name"
                                     : "Record attribute name",
                name_index);
    }
    Utf8Notes *notes = &p->notes[name_index];
    if (!notes->attribute_is_known) {
        notes->attribute = attribute_kind_of(pool_utf8(&p->class->pool, name_index));
        notes->attribute_is_known = true;
    }
    if (notes->attribute == ATTRIBUTE_UNKNOWN)
        return ATTRIBUTE_UNKNOWN;
    const AttributeInfo *info = &attribute_info[notes->attribute];
    return info->places & place && p->class->major_version >= info->since_version ? notes->attribute
                                                                                  : ATTRIBUTE_UNKNOWN;
}

static void check_length(Parser *p, const AttributeInfo *info, Bytes bytes, AttributePlace place)
{
    if (info->fixed_bytes == ANY_LENGTH)
        return;
    uint32_t wanted = (uint32_t)info->fixed_bytes;
    if (info->entry_bytes && bytes.length >= wanted)
        wanted += (uint32_t)info->entry_bytes * (wanted == 1 ? bytes.data[0] : read_u2(bytes.data));
    REQUIRE(p, bytes.length == wanted,
            place == ON_CLASS ? "Wrong %s attribute length" : "%s attribute has wrong length", info->name);
}

static size_t merged_room_bytes(size_t length)
{
    return (size_t)2 << (63 - __builtin_clzl(length));
}

/* A method may have thousands of tables, so the merged one has room to grow. Its count stops at what a u2 holds:
 * readers go by the length. */
static Bytes merge_tables(Parser *p, Bytes first, Bytes second)
{
    uint32_t count = MIN((uint32_t)read_u2(first.data) + read_u2(second.data), UINT16_MAX);
    uint32_t length = first.length + second.length - 2;
    bool is_in_file = (uintptr_t)first.data - (uintptr_t)p->request->bytes < p->request->length;
    uint8_t *data = is_in_file || length >= merged_room_bytes(first.length)
                        ? memcpy(arena_alloc(p->arena, merged_room_bytes(length)), first.data, first.length)
                        : (uint8_t *)first.data;
    memcpy(data + first.length, second.data + 2, second.length - 2);
    data[0] = (uint8_t)(count >> 8);
    data[1] = (uint8_t)count;
    return (Bytes){data, length};
}

static _Noreturn void repeated_attribute(Parser *p, AttributeKind kind, AttributePlace place)
{
    const AttributeInfo *info = &attribute_info[kind];
    bool names_place = info->places == ON_DECLARATION || strstr(info->name, "Annotation");
    const char *where = !names_place || place == ON_CLASS ? ""
                        : place == ON_FIELD               ? " for field"
                        : place == ON_METHOD              ? " for method"
                                                          : " for Record component";
    REQUIRE(p, kind != ATTRIBUTE_ConstantValue, "Duplicate ConstantValue attribute");
    MALFORMED(p, "Multiple %s attributes%s in class file %s", info->name, where, p->class->name->text);
}

void parse_attributes(Parser *p, Reader *reader, AttributePlace place, AttributeSet *found)
{
    for (uint32_t left = take_u2(p, reader); left > 0; left--) {
        const uint8_t *header = take_bytes(p, reader, 6);
        AttributeKind kind = kind_at(p, read_u2(header), place);
        Bytes bytes = {.length = read_u4(header + 2)};
        bytes.data = take_bytes(p, reader, bytes.length);
        if (kind == ATTRIBUTE_UNKNOWN)
            continue;
        const AttributeInfo *info = &attribute_info[kind];
        if (kind == ATTRIBUTE_InnerClasses && p->class->major_version < 49) {
            /* Old compilers got the length wrong, so HotSpot goes by the count. */
            Reader entries = {bytes.data, reader->end};
            bytes.length = 2 + 8 * (uint32_t)take_u2(p, &entries);
            take_bytes(p, &entries, bytes.length - 2);
        }
        check_length(p, info, bytes, place);
        if (kind == ATTRIBUTE_Signature)
            REQUIRE(p, has_tag(p, read_u2(bytes.data), CONSTANT_UTF8),
                    place == ON_CLASS ? "Invalid constant pool index %u in Signature attribute"
                                      : "Invalid Signature attribute at constant pool index %u",
                    read_u2(bytes.data));
        Bytes earlier = attribute_set_get(found, kind);
        if (earlier.data && !(info->properties & ATTRIBUTE_REPEATS))
            repeated_attribute(p, kind, place);
        found->bytes[kind] = earlier.data && info->entry_bytes ? merge_tables(p, earlier, bytes) : bytes;
        found->present |= 1U << kind;
    }
}

/* Annotations are not format-checked, so these give up quietly, returning NULL, at the first flaw. */
static const uint8_t *skip_element_value(const uint8_t *next, const uint8_t *end, int depth);

static const uint8_t *skip_elements(const uint8_t *next, const uint8_t *end, bool are_named, int depth)
{
    enum { MAX_NESTING = 64 };
    if (end - next < 2 || depth > MAX_NESTING)
        return NULL;
    uint32_t count = read_u2(next);
    for (next += 2; next && count > 0; count--)
        next = end - next < 2 ? NULL : skip_element_value(next + (are_named ? 2 : 0), end, depth + 1);
    return next;
}

static const uint8_t *skip_element_value(const uint8_t *next, const uint8_t *end, int depth)
{
    if (end - next < 3)
        return NULL;
    switch (*next) {
    case '@': return skip_elements(next + 3, end, true, depth);
    case '[': return skip_elements(next + 1, end, false, depth);
    case 'e': return end - next < 5 ? NULL : next + 5;
    default: return next + 3;
    }
}

void parse_annotation_types(const Parser *p, Bytes attribute, void (*visit)(const Symbol *type, void *context),
                            void *context)
{
    if (attribute.length < 2)
        return;
    const uint8_t *next = attribute.data + 2, *end = attribute.data + attribute.length;
    for (uint32_t left = read_u2(attribute.data); left > 0 && next && end - next >= 4; left--) {
        if (has_tag(p, read_u2(next), CONSTANT_UTF8))
            visit(pool_utf8(&p->class->pool, read_u2(next)), context);
        next = skip_elements(next + 2, end, true, 0);
    }
}

static void check_inner_classes(Parser *p, Bytes table)
{
    for (uint32_t at = 2; at < table.length; at += 8) {
        const uint8_t *entry = table.data + at;
        uint16_t inner = read_u2(entry), outer = read_u2(entry + 2), name = read_u2(entry + 4);
        REQUIRE(p, has_tag(p, inner, CONSTANT_CLASS), "inner_class_info_index %u has bad constant type", inner);
        REQUIRE(p, !outer || has_tag(p, outer, CONSTANT_CLASS), "outer_class_info_index %u has bad constant type",
                outer);
        REQUIRE(p, !name || has_tag(p, name, CONSTANT_UTF8), "inner_name_index %u has bad constant type", name);
        if (!p->request->check_syntax)
            continue;
        REQUIRE(p, !outer || pool_class_name(&p->class->pool, outer)->text[0] != '[', "Outer class is an array class");
        REQUIRE(p, inner != outer, "Class is both outer and inner class");
        uint16_t access = read_u2(entry + 6);
        check_class_access(p, access & ACC_INTERFACE && p->class->major_version < 50 ? access | ACC_ABSTRACT : access);
    }
    if (p->request->check_syntax && p->class->major_version >= 49 && table.data)
        REQUIRE(p, !sort_and_find_repeat(arena_copy(p->arena, table.data + 2, table.length - 2), table.length / 8),
                "Duplicate entry in InnerClasses attribute");
}

static void check_class_indices(Parser *p, Bytes bytes, uint32_t first_at, const char *what)
{
    for (uint32_t at = first_at; at < bytes.length; at += 2)
        REQUIRE(p, has_tag(p, read_u2(bytes.data + at), CONSTANT_CLASS), "%s class_info_index %u has bad constant type",
                what, read_u2(bytes.data + at));
}

static void check_enclosing_method(Parser *p, Bytes bytes)
{
    uint16_t holder = read_u2(bytes.data), method = read_u2(bytes.data + 2);
    REQUIRE(p, has_tag(p, holder, CONSTANT_CLASS), "Invalid %sclass index in EnclosingMethod attribute",
            holder ? "or out-of-bounds " : "");
    REQUIRE(p, !method || has_tag(p, method, CONSTANT_NAME_AND_TYPE),
            "Invalid or out-of-bounds method index in EnclosingMethod attribute");
}

static void check_record(Parser *p, Bytes bytes)
{
    Reader reader = reader_of(bytes);
    for (uint32_t left = take_u2(p, &reader); left > 0; left--) {
        uint16_t name = take_u2(p, &reader), descriptor = take_u2(p, &reader);
        REQUIRE(p, has_tag(p, name, CONSTANT_UTF8), "Invalid constant pool index %u for name in Record attribute",
                name);
        REQUIRE(p, has_tag(p, descriptor, CONSTANT_UTF8),
                "Invalid constant pool index %u for descriptor in Record attribute", descriptor);
        check_field_syntax(p, name, descriptor);
        parse_attributes(p, &reader, ON_COMPONENT, &(AttributeSet){0});
    }
    REQUIRE(p, reader.next == reader.end, "Record attribute has wrong length");
}

static void parse_bootstrap_methods(Parser *p, Bytes bytes)
{
    ConstantPool *pool = &p->class->pool;
    Reader reader = reader_of(bytes);
    REQUIRE(p, bytes.length >= 2, "Invalid BootstrapMethods attribute length %u", bytes.length);
    pool->bootstrap_count = take_u2(p, &reader);
    REQUIRE(p, pool->bootstrap_count >= p->bootstraps_needed, "Short length on BootstrapMethods");
    BootstrapMethod *methods = CLASS_NEW(p->class, BootstrapMethod, pool->bootstrap_count);
    pool->bootstraps = methods;
    for (BootstrapMethod *method = methods; method < methods + pool->bootstrap_count; method++) {
        method->method_handle = take_u2(p, &reader);
        REQUIRE(p, has_tag(p, method->method_handle, CONSTANT_METHOD_HANDLE),
                "bootstrap_method_index %u has bad constant type", method->method_handle);
        method->argument_count = take_u2(p, &reader);
        uint16_t *arguments = CLASS_NEW(p->class, uint16_t, method->argument_count);
        method->arguments = arguments;
        for (uint32_t i = 0; i < method->argument_count; i++) {
            arguments[i] = take_u2(p, &reader);
            REQUIRE(p, constant_is_loadable(pool_tag(pool, arguments[i])), "argument_index %u has bad constant type",
                    arguments[i]);
        }
    }
    REQUIRE(p, reader.next == reader.end, "Bad length on BootstrapMethods");
}

void parse_class_attributes(Parser *p)
{
    Class *c = p->class;
    AttributeSet found = {0};
    parse_attributes(p, &p->file, ON_CLASS, &found);
    const Bytes *of = found.bytes;

    if (of[ATTRIBUTE_SourceFile].data)
        REQUIRE(p, has_tag(p, read_u2(of[ATTRIBUTE_SourceFile].data), CONSTANT_UTF8),
                "Invalid SourceFile attribute at constant pool index %u", read_u2(of[ATTRIBUTE_SourceFile].data));
    check_inner_classes(p, of[ATTRIBUTE_InnerClasses]);
    if (of[ATTRIBUTE_EnclosingMethod].data)
        check_enclosing_method(p, of[ATTRIBUTE_EnclosingMethod]);
    REQUIRE(p, !of[ATTRIBUTE_NestHost].data || !of[ATTRIBUTE_NestMembers].data,
            "Conflicting NestHost and NestMembers attributes");
    check_class_indices(p, of[ATTRIBUTE_NestHost], 0, "Nest-host");
    check_class_indices(p, of[ATTRIBUTE_NestMembers], 2, "Nest member");
    if (of[ATTRIBUTE_PermittedSubclasses].data && c->access & ACC_FINAL)
        MALFORMED(p, "PermittedSubclasses attribute in final class file %s", c->name->text);
    check_class_indices(p, of[ATTRIBUTE_PermittedSubclasses], 2, "Permitted subclass");
    if (of[ATTRIBUTE_Record].data)
        check_record(p, of[ATTRIBUTE_Record]);
    if (of[ATTRIBUTE_BootstrapMethods].data)
        parse_bootstrap_methods(p, of[ATTRIBUTE_BootstrapMethods]);
    else
        REQUIRE(p, p->bootstraps_needed == 0, "Missing BootstrapMethods attribute");
    if (of[ATTRIBUTE_Synthetic].data)
        c->access |= ACC_SYNTHETIC;
    c->attributes = attributes_keep(c, &found);
}
