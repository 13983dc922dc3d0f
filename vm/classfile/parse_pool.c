/* Reads and checks the constant pool (JVMS 4.4). */
#include "vm/classfile/descriptor.h"
#include "vm/classfile/parser_state.h"
#include "vm/classfile/syntax.h"
#include "vm/link/resolve.h"

static Symbol *read_utf8(Parser *p)
{
    uint16_t length = take_u2(p, &p->file);
    const uint8_t *text = take_bytes(p, &p->file, length);
    REQUIRE(p, !p->request->check_syntax || syntax_is_modified_utf8(text, length, p->class->major_version < 48),
            "Illegal UTF8 string in constant pool");
    return symbol_intern((const char *)text, length);
}

static void read_entry(Parser *p, uint8_t tag, ConstantEntry *entry)
{
    Reader *file = &p->file;
    if (tag >= CONSTANT_METHOD_HANDLE && tag <= CONSTANT_INVOKE_DYNAMIC)
        REQUIRE(p, p->class->major_version >= (tag == CONSTANT_DYNAMIC ? 55 : 51),
                "Class file version does not support constant tag %u", tag);
    switch (tag) {
    case CONSTANT_UTF8: entry->utf8 = read_utf8(p); break;
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT: entry->value.bits = take_u4(p, file); break;
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE:
        entry->value.bits = (uint64_t)take_u4(p, file) << 32;
        entry->value.bits |= take_u4(p, file);
        break;
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE: entry->first = take_u2(p, file); break;
    case CONSTANT_METHOD_HANDLE:
        entry->first = *take_bytes(p, file, 1);
        entry->second = take_u2(p, file);
        break;
    case CONSTANT_FIELDREF:
    case CONSTANT_METHODREF:
    case CONSTANT_INTERFACE_METHODREF:
    case CONSTANT_NAME_AND_TYPE:
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        entry->first = take_u2(p, file);
        entry->second = take_u2(p, file);
        break;
    default:
        /* A module's descriptor is refused for its access flags, which come later. */
        REQUIRE(p, (tag == CONSTANT_MODULE || tag == CONSTANT_PACKAGE) && p->class->major_version >= 53,
                "Unknown constant tag %u", tag);
        entry->first = take_u2(p, file);
    }
}

static void require_tag(Parser *p, uint32_t index, ConstantTag tag)
{
    REQUIRE(p, has_tag(p, index, tag), "Invalid constant pool index %u", index);
}

static void check_handle_target(Parser *p, uint32_t index)
{
    const ConstantEntry *entry = &p->class->pool.entries[index];
    RefKind kind = entry->first;
    uint32_t target = entry->second;
    REQUIRE(p, target > 0 && target < p->class->pool.count, "Invalid constant pool index %u", target);
    REQUIRE(p, kind >= REF_GET_FIELD && kind <= REF_INVOKE_INTERFACE,
            "Bad method handle kind at constant pool index %u", index);
    ConstantTag wanted = kind <= REF_PUT_STATIC         ? CONSTANT_FIELDREF
                         : kind == REF_INVOKE_INTERFACE ? CONSTANT_INTERFACE_METHODREF
                                                        : CONSTANT_METHODREF;
    bool may_be_in_interface =
        (kind == REF_INVOKE_STATIC || kind == REF_INVOKE_SPECIAL) && p->class->major_version >= 52;
    if (!has_tag(p, target, wanted) && !(may_be_in_interface && has_tag(p, target, CONSTANT_INTERFACE_METHODREF)))
        MALFORMED(p, "Invalid constant pool index %u in class file %s (not %s)", target, p->class->name->text,
                  wanted == CONSTANT_FIELDREF    ? "a field"
                  : wanted == CONSTANT_METHODREF ? "a method"
                                                 : "an interface method");
}

static void check_operands(Parser *p, uint32_t index)
{
    const ConstantEntry *entry = &p->class->pool.entries[index];
    switch (p->class->pool.tags[index]) {
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE: require_tag(p, entry->first, CONSTANT_UTF8); break;
    case CONSTANT_FIELDREF:
    case CONSTANT_METHODREF:
    case CONSTANT_INTERFACE_METHODREF:
        require_tag(p, entry->first, CONSTANT_CLASS);
        require_tag(p, entry->second, CONSTANT_NAME_AND_TYPE);
        break;
    case CONSTANT_NAME_AND_TYPE:
        require_tag(p, entry->first, CONSTANT_UTF8);
        require_tag(p, entry->second, CONSTANT_UTF8);
        break;
    case CONSTANT_METHOD_HANDLE: check_handle_target(p, index); break;
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        require_tag(p, entry->second, CONSTANT_NAME_AND_TYPE);
        if (entry->first >= p->bootstraps_needed)
            p->bootstraps_needed = entry->first + 1U;
        break;
    default: break;
    }
}

void parse_constant_pool(Parser *p)
{
    ConstantPool *pool = &p->class->pool;
    pool->count = take_u2(p, &p->file);
    REQUIRE(p, pool->count > 0, "Illegal constant pool size %u", pool->count);
    uint8_t *tags = CLASS_NEW(p->class, uint8_t, pool->count);
    pool->tags = tags;
    pool->entries = CLASS_NEW(p->class, ConstantEntry, pool->count);
    p->notes = ARENA_NEW(p->arena, Utf8Notes, pool->count);
    p->text_offsets = ARENA_NEW(p->arena, uint32_t, pool->count);
    for (uint32_t index = 1; index < pool->count; index++) {
        uint8_t tag = tags[index] = *take_bytes(p, &p->file, 1);
        p->text_offsets[index] = (uint32_t)(p->file.next - p->request->bytes) + sizeof(uint16_t);
        read_entry(p, tag, &pool->entries[index]);
        if (tag == CONSTANT_LONG || tag == CONSTANT_DOUBLE) {
            REQUIRE(p, index + 1 < pool->count, "Invalid constant pool entry %u", index);
            index++;
        }
    }
    for (uint32_t index = 1; index < pool->count; index++)
        check_operands(p, index);
}

static _Noreturn void illegal_descriptor(Parser *p, const char *what, const char *name, const Symbol *descriptor)
{
    MALFORMED(p, "%s \"%s\" in class %s has illegal signature \"%s\"", what, name, p->class->name->text,
              descriptor->text);
}

void check_field_syntax(Parser *p, uint32_t name_index, uint32_t descriptor_index)
{
    if (!p->request->check_syntax)
        return;
    const Symbol *name = pool_utf8(&p->class->pool, name_index);
    const Symbol *descriptor = pool_utf8(&p->class->pool, descriptor_index);
    if (!p->notes[name_index].is_field_name && !syntax_is_field_name(name->text, p->class->major_version))
        MALFORMED(p, "Illegal field name \"%s\" in class %s", name->text, p->class->name->text);
    if (!p->notes[descriptor_index].is_field_descriptor &&
        !syntax_is_field_descriptor(descriptor->text, p->class->major_version))
        illegal_descriptor(p, "Field", name->text, descriptor);
    p->notes[name_index].is_field_name = p->notes[descriptor_index].is_field_descriptor = true;
}

static void check_method_descriptor(Parser *p, const char *name, uint32_t index)
{
    if (p->notes[index].is_method_descriptor)
        return;
    const Symbol *descriptor = pool_utf8(&p->class->pool, index);
    int32_t slots = syntax_method_descriptor_slots(descriptor->text, p->class->major_version);
    if (slots < 0)
        illegal_descriptor(p, "Method", name, descriptor);
    REQUIRE(p, slots <= MAX_ARGUMENT_SLOTS, "Too many arguments in method signature");
    p->notes[index].is_method_descriptor = true;
}

void check_method_syntax(Parser *p, uint32_t name_index, uint32_t descriptor_index)
{
    if (!p->request->check_syntax)
        return;
    const Symbol *name = pool_utf8(&p->class->pool, name_index);
    const Symbol *descriptor = pool_utf8(&p->class->pool, descriptor_index);
    if (!syntax_is_method_name(name->text, p->class->major_version))
        MALFORMED(p, "Illegal method name \"%s\" in class %s", name->text, p->class->name->text);
    check_method_descriptor(p, name->text, descriptor_index);
    if (name->text[0] != '<')
        return;
    bool takes_nothing = name == SYM("<clinit>") && p->class->major_version >= 51;
    if (*descriptor_result(descriptor->text) != 'V' || (takes_nothing && descriptor != SYM("()V")))
        illegal_descriptor(p, "Method", name->text, descriptor);
}

static void check_entry_syntax(Parser *p, uint32_t index)
{
    const ConstantPool *pool = &p->class->pool;
    const ConstantEntry *entry = &pool->entries[index];
    ConstantTag tag = pool->tags[index];
    switch (tag) {
    case CONSTANT_CLASS:
        REQUIRE(p, syntax_is_class_name(pool_class_name(pool, index)->text, p->class->major_version),
                "Illegal class name \"%s\"", pool_class_name(pool, index)->text);
        break;
    case CONSTANT_NAME_AND_TYPE:
        if (pool_utf8(pool, entry->second)->text[0] == '(')
            check_method_syntax(p, entry->first, entry->second);
        else
            check_field_syntax(p, entry->first, entry->second);
        break;
    case CONSTANT_FIELDREF:
    case CONSTANT_DYNAMIC:
        if (pool_member_descriptor(pool, index)->text[0] == '(')
            illegal_descriptor(p, "Field", pool_member_name(pool, index)->text, pool_member_descriptor(pool, index));
        break;
    case CONSTANT_METHODREF:
    case CONSTANT_INTERFACE_METHODREF:
    case CONSTANT_INVOKE_DYNAMIC:
        check_method_descriptor(p, pool_member_name(pool, index)->text, pool->entries[entry->second].second);
        REQUIRE(p, tag != CONSTANT_METHODREF || pool_member_name(pool, index) != SYM("<clinit>"),
                "Bad method name at constant pool index %u", pool->entries[entry->second].first);
        break;
    case CONSTANT_METHOD_TYPE: check_method_descriptor(p, "", entry->first); break;
    case CONSTANT_METHOD_HANDLE:
        if (entry->first > REF_PUT_STATIC) {
            const Symbol *name = pool_member_name(pool, entry->second);
            bool constructs = entry->first == REF_NEW_INVOKE_SPECIAL;
            REQUIRE(p, constructs ? name == SYM("<init>") : name->text[0] != '<',
                    "Bad %s name at constant pool index %u", constructs ? "constructor" : "method",
                    pool->entries[pool->entries[entry->second].second].first);
        }
        break;
    case CONSTANT_MODULE:
    case CONSTANT_PACKAGE: REQUIRE(p, false, "Unknown constant tag %u", tag); break;
    default: break;
    }
}

void check_pool_syntax(Parser *p)
{
    for (uint32_t index = 1; p->request->check_syntax && index < p->class->pool.count; index++)
        check_entry_syntax(p, index);
}
