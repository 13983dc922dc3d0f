/* The JVM_* functions through which libverify reads a class. It checks each index and tag before it asks, and the text
 * it gets is a Symbol's, which lasts for ever. */
#include <string.h>

#include "runtime/jni/jni_bridge.h"
#include "vm/classfile/attributes.h"
#include "vm/link/loader.h"
#include "vm/verify/verify.h"

enum { NOT_DECLARED = -1 };

static Class *class_at(JNIEnv *env, jclass handle)
{
    ENTER_VM(env);
    return jni_class(handle);
}

static const Symbol *class_constant_name(const Class *c, uint32_t index)
{
    /* A hidden class has another name than its pool says. */
    return index == c->this_class_index ? c->name : pool_class_name(&c->pool, index);
}

static uint32_t argument_slots(const Method *method)
{
    uint32_t slots = method->arg_count;
    for (uint32_t i = 0; i < method->arg_count; i++)
        slots += kind_is_wide(method->arg_kinds[i]);
    return slots;
}

static uint32_t thrown_count(const Method *method)
{
    Bytes thrown = attribute_get(method->attributes, ATTRIBUTE_Exceptions);
    return thrown.data ? read_u2(thrown.data) : 0;
}

/* The questions that one expression answers: about the class `c`, or about its member or constant `index`. */
#define FOR_EACH_CLASS_QUERY(X)                     \
    X(const char *, GetClassNameUTF, c->name->text) \
    X(jboolean, IsInterface, class_is_interface(c)) \
    X(jint, GetClassCPEntriesCount, c->pool.count)  \
    X(jint, GetClassFieldsCount, c->field_count)    \
    X(jint, GetClassMethodsCount, c->method_count)

#define FOR_EACH_INDEXED_QUERY(X)                                                                        \
    X(jint, GetFieldIxModifiers, c->fields[index].access)                                                \
    X(jint, GetMethodIxModifiers, c->methods[index].access)                                              \
    X(const char *, GetMethodIxNameUTF, c->methods[index].name->text)                                    \
    X(const char *, GetMethodIxSignatureUTF, c->methods[index].descriptor->text)                         \
    X(jboolean, IsConstructorIx, c->methods[index].name == SYM("<init>"))                                \
    X(jint, GetMethodIxArgsSize, argument_slots(&c->methods[index]))                                     \
    X(jint, GetMethodIxLocalsCount, c->methods[index].max_locals)                                        \
    X(jint, GetMethodIxMaxStack, c->methods[index].max_stack)                                            \
    X(jint, GetMethodIxByteCodeLength, c->methods[index].bytecode_length)                                \
    X(jint, GetMethodIxExceptionTableLength, c->methods[index].exception_count)                          \
    X(jint, GetMethodIxExceptionsCount, thrown_count(&c->methods[index]))                                \
    X(const char *, GetCPClassNameUTF, class_constant_name(c, index)->text)                              \
    X(const char *, GetCPFieldClassNameUTF, class_constant_name(c, c->pool.entries[index].first)->text)  \
    X(const char *, GetCPMethodClassNameUTF, class_constant_name(c, c->pool.entries[index].first)->text) \
    X(const char *, GetCPMethodNameUTF, pool_member_name(&c->pool, index)->text)                         \
    X(const char *, GetCPFieldSignatureUTF, pool_member_descriptor(&c->pool, index)->text)               \
    X(const char *, GetCPMethodSignatureUTF, pool_member_descriptor(&c->pool, index)->text)

#define AS_CLASS_QUERY(Result, name, answer)                \
    JVM_ENTRY Result JVM_##name(JNIEnv *env, jclass handle) \
    {                                                       \
        const Class *c = class_at(env, handle);             \
        return (Result)(answer);                            \
    }
FOR_EACH_CLASS_QUERY(AS_CLASS_QUERY)

#define AS_INDEXED_QUERY(Result, name, answer)                          \
    JVM_ENTRY Result JVM_##name(JNIEnv *env, jclass handle, jint index) \
    {                                                                   \
        const Class *c = class_at(env, handle);                         \
        return (Result)(answer);                                        \
    }
FOR_EACH_INDEXED_QUERY(AS_INDEXED_QUERY)

JVM_ENTRY void JVM_ReleaseUTF(const char *text UNUSED) {}

/* kiln adds no methods to a class. */
JVM_ENTRY jboolean JVM_IsVMGeneratedMethodIx(JNIEnv *env UNUSED, jclass handle UNUSED, jint index UNUSED)
{
    return JNI_FALSE;
}

JVM_ENTRY jboolean JVM_IsSameClassPackage(JNIEnv *env, jclass a, jclass b)
{
    return class_same_package(class_at(env, a), class_at(env, b));
}

JVM_ENTRY void JVM_GetClassCPTypes(JNIEnv *env, jclass handle, unsigned char *tags)
{
    const ConstantPool *pool = &class_at(env, handle)->pool;
    memcpy(tags, pool->tags, pool->count);
}

JVM_ENTRY void JVM_GetMethodIxByteCode(JNIEnv *env, jclass handle, jint index, unsigned char *code)
{
    const Method *method = &class_at(env, handle)->methods[index];
    memcpy(code, method->bytecode, method->bytecode_length);
}

JVM_ENTRY void JVM_GetMethodIxExceptionIndexes(JNIEnv *env, jclass handle, jint index, unsigned short *indices)
{
    Bytes thrown = attribute_get(class_at(env, handle)->methods[index].attributes, ATTRIBUTE_Exceptions);
    for (uint32_t at = 2; at < thrown.length; at += 2)
        *indices++ = read_u2(thrown.data + at);
}

typedef struct {
    jint start_bci, end_bci, handler_bci, catch_type;
} WideExceptionEntry;

JVM_ENTRY void JVM_GetMethodIxExceptionTableEntry(JNIEnv *env, jclass handle, jint method_index, jint entry_index,
                                                  WideExceptionEntry *result)
{
    ExceptionEntry entry = method_exception_table(&class_at(env, handle)->methods[method_index])[entry_index];
    *result = (WideExceptionEntry){entry.start_bci, entry.end_bci, entry.handler_bci, entry.catch_type};
}

/* These two look for the member that a constant of one class names among those that another declares. */
JVM_ENTRY jint JVM_GetCPFieldModifiers(JNIEnv *env, jclass handle, jint index, jclass declarer)
{
    const ConstantPool *pool = &class_at(env, handle)->pool;
    const Field *field = class_declared_field(class_at(env, declarer), pool_member_name(pool, index),
                                              pool_member_descriptor(pool, index));
    return field && !(field->flags & FIELD_INJECTED) ? field->access : NOT_DECLARED;
}

JVM_ENTRY jint JVM_GetCPMethodModifiers(JNIEnv *env, jclass handle, jint index, jclass declarer)
{
    const ConstantPool *pool = &class_at(env, handle)->pool;
    const Method *method = class_declared_method(class_at(env, declarer), pool_member_name(pool, index),
                                                 pool_member_descriptor(pool, index));
    return method ? method->access : NOT_DECLARED;
}

JVM_ENTRY jclass JVM_FindClassFromClass(JNIEnv *env, const char *name, jboolean initialize, jclass from_handle)
{
    ENTER_VM(env);
    Class *from = jni_class(from_handle);
    Class *c = verify_load(t, from, symbol_of_transient(name));
    return c && (!initialize || class_initialize(t, c)) ? jni_local(t, c->mirror) : NULL;
}
