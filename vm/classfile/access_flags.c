/* The legal combinations of access flags (JVMS 4.1, 4.5, 4.6), with the leniency that old class files need. */
#include "vm/classfile/parser_state.h"

enum { VISIBILITY = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED };

static bool has_all(uint16_t access, uint16_t wanted)
{
    return (access & wanted) == wanted;
}

static bool has_one_visibility(uint16_t access)
{
    return __builtin_popcount(access & VISIBILITY) <= 1;
}

static uint16_t since_version(const Parser *p, uint16_t version, uint16_t access)
{
    return p->class->major_version >= version ? access : 0;
}

void check_class_access(Parser *p, uint16_t access)
{
    if (access & since_version(p, 53, ACC_MODULE))
        parse_fail(
            p, "java/lang/NoClassDefFoundError",
            arena_printf(p->arena, "%s is not a class because access_flag ACC_MODULE is set", p->class->name->text));
    bool legal = access & ACC_INTERFACE
                     ? access & ACC_ABSTRACT && !(access & since_version(p, 49, ACC_SUPER | ACC_ENUM))
                     : !(access & since_version(p, 49, ACC_ANNOTATION));
    if (p->request->check_syntax && (!legal || has_all(access, ACC_ABSTRACT | ACC_FINAL)))
        MALFORMED(p, "Illegal class modifiers in class %s: 0x%X", p->class->name->text, access);
}

void check_field_access(Parser *p, uint16_t access)
{
    if (!p->request->check_syntax)
        return;
    bool legal = has_one_visibility(access) && !has_all(access, ACC_FINAL | ACC_VOLATILE);
    if (class_is_interface(p->class))
        legal &= has_all(access, ACC_PUBLIC | ACC_STATIC | ACC_FINAL) &&
                 !(access & (ACC_TRANSIENT | since_version(p, 49, ACC_ENUM)));
    if (!legal)
        MALFORMED(p, "Illegal field modifiers in class %s: 0x%X", p->class->name->text, access);
}

static bool is_legal_method_access(const Parser *p, uint16_t access, bool is_constructor)
{
    uint16_t version = p->class->major_version;
    uint16_t not_abstract = ACC_FINAL | ACC_NATIVE | ACC_PRIVATE | ACC_STATIC |
                            since_version(p, 49, ACC_SYNCHRONIZED | (version < 61 ? ACC_STRICT : 0));
    if (class_is_interface(p->class) && version < 49)
        return has_all(access, ACC_PUBLIC | ACC_ABSTRACT) && !(access & (ACC_STATIC | ACC_FINAL | ACC_NATIVE));
    if (!has_one_visibility(access) || (access & ACC_ABSTRACT && access & not_abstract))
        return false;
    if (class_is_interface(p->class))
        return version < 52
                   ? has_all(access, ACC_PUBLIC | ACC_ABSTRACT)
                   : access & (ACC_PUBLIC | ACC_PRIVATE) && !(access & (ACC_FINAL | ACC_NATIVE | ACC_SYNCHRONIZED));
    return !is_constructor || !(access & (ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT |
                                          since_version(p, 49, ACC_BRIDGE)));
}

void check_method_access(Parser *p, uint16_t access, const Symbol *name)
{
    if (p->request->check_syntax && !is_legal_method_access(p, access, name == SYM("<init>")))
        MALFORMED(p, "Method %s in class %s has illegal modifiers: 0x%X", name->text, p->class->name->text, access);
}
