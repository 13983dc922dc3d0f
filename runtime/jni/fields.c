/* JNI's field accessors. */
#include "runtime/foreign/transition.h"
#include "runtime/jni/functions.h"
#include "vm/heap/volatile.h"
#include "vm/link/finals.h"

/* A null `object` means that the field is static. */
static void *field_address(jobject object, const Field *field)
{
    return (char *)(object ? jni_object(object) : field->owner->mirror) + field->offset;
}

static inline __attribute__((always_inline)) Value field_get(jobject object, jfieldID id, Kind kind)
{
    const Field *field = (const Field *)id;
    const void *address = field_address(object, field);
    return UNLIKELY(field->access & ACC_VOLATILE) ? value_load_volatile(address, kind) : value_load(address, kind);
}

/* One load, which cannot throw, is worth the quickest way in and out. */
static inline __attribute__((always_inline)) Value field_get_primitive(JNIEnv *env, jobject object, jfieldID id,
                                                                       Kind kind)
{
    Thread *t = ((JniEnvironment *)env)->thread;
    struct SafeContext *context = t->safe_context;
    leave_native(t);
    Value value = field_get(object, id, kind);
    enter_native(t, context);
    return value;
}

static inline __attribute__((always_inline)) void field_set(Thread *t, jobject object, jfieldID id, Kind kind,
                                                            Value value)
{
    const Field *field = (const Field *)id;
    field_expose(t, field);
    if (UNLIKELY(field->access & ACC_VOLATILE))
        value_store_volatile(field_address(object, field), kind, value);
    else
        value_store(field_address(object, field), kind, value);
}

#define DEFINE_PRIMITIVE_ACCESSORS(Name, type, kind, member, ...)                          \
    static type jni_Get##Name##Field(JNIEnv *env, jobject object, jfieldID id)             \
    {                                                                                      \
        return (type)field_get_primitive(env, object, id, KIND_##kind).member;             \
    }                                                                                      \
    static void jni_Set##Name##Field(JNIEnv *env, jobject object, jfieldID id, type value) \
    {                                                                                      \
        ENTER_VM(env);                                                                     \
        field_set(t, object, id, KIND_##kind, (Value){.member = value});                   \
    }
FOR_EACH_JNI_PRIMITIVE(DEFINE_PRIMITIVE_ACCESSORS)

static jobject jni_GetObjectField(JNIEnv *env, jobject object, jfieldID id)
{
    ENTER_VM(env);
    return jni_local(t, field_get(object, id, KIND_REF).ref);
}

static void jni_SetObjectField(JNIEnv *env, jobject object, jfieldID id, jobject value)
{
    ENTER_VM(env);
    field_set(t, object, id, KIND_REF, (Value){.ref = jni_object(value)});
}

#define DEFINE_STATIC_ACCESSORS(Name, type, ...)                                                  \
    static type jni_GetStatic##Name##Field(JNIEnv *env, jclass c UNUSED, jfieldID id)             \
    {                                                                                             \
        return jni_Get##Name##Field(env, NULL, id);                                               \
    }                                                                                             \
    static void jni_SetStatic##Name##Field(JNIEnv *env, jclass c UNUSED, jfieldID id, type value) \
    {                                                                                             \
        jni_Set##Name##Field(env, NULL, id, value);                                               \
    }
FOR_EACH_JNI_PRIMITIVE(DEFINE_STATIC_ACCESSORS)
DEFINE_STATIC_ACCESSORS(Object, jobject)

#define ADD_ACCESSORS(Name, ...) \
    JNI_ADD(Get##Name##Field) JNI_ADD(Set##Name##Field) JNI_ADD(GetStatic##Name##Field) JNI_ADD(SetStatic##Name##Field)

void jni_add_field_functions(JniTable *table)
{
    FOR_EACH_JNI_PRIMITIVE(ADD_ACCESSORS)
    ADD_ACCESSORS(Object)
}
