/* The outline of a class file (JVMS 4.1). */
#include <stdlib.h>

#include "vm/classfile/parser_state.h"
#include "vm/exception/exception.h"

enum { PREVIEW_MINOR_VERSION = 65535, CLASS_ACCESS_MASK = 0x7631 };

bool preview_features_enabled;

void parse_fail(Parser *p, const char *error_class, const char *message)
{
    p->error_class = error_class;
    p->error_message = message;
    longjmp(p->on_error, 1);
}

int compare_keys(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

const uint64_t *sort_and_find_repeat(uint64_t *keys, uint32_t count)
{
    qsort(keys, count, sizeof *keys, compare_keys);
    for (uint32_t i = 1; i < count; i++)
        if (keys[i] == keys[i - 1])
            return &keys[i];
    return NULL;
}

static const char *version_problem(Parser *p, unsigned major, unsigned minor)
{
    if (major >= OLDEST_CLASS_VERSION && major <= NEWEST_CLASS_VERSION && (minor == 0 || major < 56))
        return NULL;
    const char *name = p->class->name->text;
    const char *version = arena_printf(p->arena, "(class file version %u.%u)", major, minor);
    if (major < OLDEST_CLASS_VERSION)
        return arena_printf(p->arena, "%s %s was compiled with an invalid major version", name, version);
    if (major > NEWEST_CLASS_VERSION)
        return arena_printf(p->arena,
                            "%s has been compiled by a more recent version of the Java Runtime %s, this version of the "
                            "Java Runtime only recognizes class file versions up to %d.0",
                            name, version, NEWEST_CLASS_VERSION);
    if (minor != PREVIEW_MINOR_VERSION)
        return arena_printf(p->arena, "%s %s was compiled with an invalid non-zero minor version", name, version);
    if (major != NEWEST_CLASS_VERSION)
        return arena_printf(p->arena,
                            "%s %s was compiled with preview features that are unsupported. This version of the Java "
                            "Runtime only recognizes preview features for class file version %d.%d",
                            name, version, NEWEST_CLASS_VERSION, PREVIEW_MINOR_VERSION);
    if (preview_features_enabled)
        return NULL;
    return arena_printf(p->arena, "Preview features are not enabled for %s %s. Try running with '--enable-preview'",
                        name, version);
}

static void parse_version(Parser *p)
{
    const uint8_t *header = take_bytes(p, &p->file, 8);
    REQUIRE(p, read_u4(header) == 0xcafebabe, "Incompatible magic value %u", read_u4(header));
    p->class->minor_version = read_u2(header + 4);
    p->class->major_version = read_u2(header + 6);
    const char *problem = version_problem(p, p->class->major_version, p->class->minor_version);
    if (problem)
        parse_fail(p, JAVA_LANG("UnsupportedClassVersionError"), problem);
}

static void parse_identity(Parser *p)
{
    Class *c = p->class;
    uint16_t access = take_u2(p, &p->file) & (CLASS_ACCESS_MASK | ACC_MODULE);
    if (access & ACC_INTERFACE && c->major_version < 50)
        access |= ACC_ABSTRACT; /* old compilers left it out */
    check_class_access(p, access);
    c->access = access & CLASS_ACCESS_MASK;
    check_pool_syntax(p);

    c->this_class_index = take_u2(p, &p->file);
    REQUIRE(p, has_tag(p, c->this_class_index, CONSTANT_CLASS), "Invalid this class index %u in constant pool",
            c->this_class_index);
    REQUIRE(p, pool_class_name(&c->pool, c->this_class_index)->text[0] != '[', "Bad class name");
    c->name = pool_class_name(&c->pool, c->this_class_index);
}

static void parse_supertypes(Parser *p, ParsedClass *result)
{
    Class *c = p->class;
    const Symbol *object_name = SYM("java/lang/Object");
    uint16_t super = take_u2(p, &p->file);
    REQUIRE(p, super ? has_tag(p, super, CONSTANT_CLASS) : c->name == object_name, "Invalid superclass index %u",
            super);
    result->super_name = super ? pool_class_name(&c->pool, super) : NULL;
    REQUIRE(p, !super || result->super_name->text[0] != '[', "Bad superclass name");
    REQUIRE(p, !class_is_interface(c) || result->super_name == object_name,
            "Interfaces must have java.lang.Object as superclass");

    c->interface_count = take_u2(p, &p->file);
    REQUIRE(p, super || !c->interface_count, "java.lang.Object cannot implement an interface");
    Symbol **names = result->interface_names = ARENA_NEW(p->arena, Symbol *, c->interface_count);
    uint64_t *keys = ARENA_NEW(p->arena, uint64_t, c->interface_count);
    for (uint32_t i = 0; i < c->interface_count; i++) {
        uint16_t index = take_u2(p, &p->file);
        REQUIRE(p, has_tag(p, index, CONSTANT_CLASS), "Interface name has bad constant pool index %u", index);
        names[i] = pool_class_name(&c->pool, index);
        REQUIRE(p, names[i]->text[0] != '[', "Bad interface name");
        keys[i] = LOW(names[i]);
    }
    const uint64_t *repeat = sort_and_find_repeat(keys, c->interface_count);
    REQUIRE(p, !repeat, "Duplicate interface name \"%s\"", FROM_LOW(Symbol, *repeat)->text);
}

static bool parse_or_fail(Parser *p, ParsedClass *result)
{
    if (setjmp(p->on_error))
        return false;
    parse_version(p);
    parse_constant_pool(p);
    result->text_offsets = p->text_offsets;
    parse_identity(p);
    parse_supertypes(p, result);
    parse_fields(p);
    parse_methods(p);
    parse_class_attributes(p);
    if (p->file.next != p->file.end)
        MALFORMED(p, "Extra bytes at the end of class file %s", p->class->name->text);
    return true;
}

bool classfile_parse(Thread *t, Arena *arena, const ParseRequest *request, ParsedClass *result)
{
    result->draft = (Class){.name = request->name ? request->name : SYM("<Unknown>"), .zone = request->zone};
    Parser parser = {
        .request = request,
        .arena = arena,
        .file = {request->bytes, request->bytes + request->length},
        .class = &result->draft,
    };
    if (parse_or_fail(&parser, result))
        return true;
    throw_new(t, parser.error_class, "%s", parser.error_message);
    return false;
}
