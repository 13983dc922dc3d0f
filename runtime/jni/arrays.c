/* JNI's arrays and direct buffers. */
#include <stdlib.h>
#include <string.h>

#include "runtime/jni/functions.h"
#include "runtime/jni/handles.h"
#include "vm/exception/exception.h"
#include "vm/interp/call.h"
#include "vm/link/dispatch.h"
#include "vm/link/loader.h"

static Array *jni_array(jarray handle)
{
    return (Array *)jni_object(handle);
}

static size_t element_bytes(const Array *array, jsize count)
{
    return (size_t)count << object_class(&array->object)->element_shift;
}

static jsize jni_GetArrayLength(JNIEnv *env, jarray array)
{
    ENTER_VM(env);
    return jni_array(array)->length;
}

static jobjectArray jni_NewObjectArray(JNIEnv *env, jsize length, jclass element_class, jobject initial)
{
    ENTER_VM(env);
    Class *array_class = class_array_of(t, jni_class(element_class));
    Array *array = array_class ? array_new(t, array_class, length) : NULL;
    for (jsize i = 0; array && initial && i < length; i++)
        array_set_ref(array, i, jni_object(initial));
    return jni_local(t, array);
}

static bool check_index(Thread *t, const Array *array, jsize index)
{
    if ((uint32_t)index < (uint32_t)array->length)
        return true;
    throw_array_index(t, index, array->length);
    return false;
}

static jobject jni_GetObjectArrayElement(JNIEnv *env, jobjectArray handle, jsize index)
{
    ENTER_VM(env);
    const Array *array = jni_array(handle);
    return check_index(t, array, index) ? jni_local(t, array_get_ref(array, index)) : NULL;
}

static void jni_SetObjectArrayElement(JNIEnv *env, jobjectArray handle, jsize index, jobject value)
{
    ENTER_VM(env);
    Array *array = jni_array(handle);
    Object *element = jni_object(value);
    Class *component = object_class(&array->object)->component;
    if (!check_index(t, array, index))
        return;
    if (element && !class_is_subtype(object_class(element), component)) {
        SCOPED_ARENA(arena);
        throw_new(t, JAVA_LANG("ArrayStoreException"), "type mismatch: can not store %s to %s[%d]",
                  class_external_name(&arena, object_class(element)), class_external_name(&arena, component), index);
        return;
    }
    array_set_ref(array, index, element);
}

static jarray new_primitive_array(JNIEnv *env, Kind kind, jsize length)
{
    ENTER_VM(env);
    return jni_local(t, array_new(t, class_primitive_array(kind), length));
}

static void *copy_elements(JNIEnv *env, jarray handle, jboolean *is_copy)
{
    ENTER_VM(env);
    const Array *array = jni_array(handle);
    size_t size_bytes = element_bytes(array, array->length);
    void *copy = malloc(size_bytes + 1);
    if (!copy) {
        throw_out_of_memory(t, "C heap space");
        return NULL;
    }
    if (is_copy)
        *is_copy = true;
    return memcpy(copy, array_element_address(array, 0), size_bytes);
}

static void release_elements(JNIEnv *env, jarray handle, void *copy, jint mode)
{
    ENTER_VM(env);
    const Array *array = jni_array(handle);
    if (mode != JNI_ABORT)
        memcpy(array_element_address(array, 0), copy, element_bytes(array, array->length));
    if (mode != JNI_COMMIT)
        free(copy);
}

static void copy_region(JNIEnv *env, jarray handle, jsize start, jsize count, void *buffer, bool into_array)
{
    ENTER_VM(env);
    const Array *array = jni_array(handle);
    if (count < 0) {
        throw_new(t, JAVA_LANG("ArrayIndexOutOfBoundsException"), "Length %d is negative", count);
    } else if (start < 0 || start > array->length - count) {
        throw_new(t, JAVA_LANG("ArrayIndexOutOfBoundsException"), "Array region %d..%lld out of bounds for length %d",
                  start, (long long)start + count, array->length);
    } else if (count > 0) {
        void *elements = array_element_address(array, start);
        memcpy(into_array ? elements : buffer, into_array ? buffer : elements, element_bytes(array, count));
    }
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type. */
#define DEFINE_ARRAY_FUNCTIONS(Name, type, kind, ...)                                                               \
    static jarray jni_New##Name##Array(JNIEnv *env, jsize length)                                                   \
    {                                                                                                               \
        return new_primitive_array(env, KIND_##kind, length);                                                       \
    }                                                                                                               \
    static type *jni_Get##Name##ArrayElements(JNIEnv *env, jarray array, jboolean *is_copy)                         \
    {                                                                                                               \
        return copy_elements(env, array, is_copy);                                                                  \
    }                                                                                                               \
    static void jni_Release##Name##ArrayElements(JNIEnv *env, jarray array, type *copy, jint mode)                  \
    {                                                                                                               \
        release_elements(env, array, copy, mode);                                                                   \
    }                                                                                                               \
    static void jni_Get##Name##ArrayRegion(JNIEnv *env, jarray array, jsize start, jsize count, type *buffer)       \
    {                                                                                                               \
        copy_region(env, array, start, count, buffer, false);                                                       \
    }                                                                                                               \
    static void jni_Set##Name##ArrayRegion(JNIEnv *env, jarray array, jsize start, jsize count, const type *buffer) \
    {                                                                                                               \
        copy_region(env, array, start, count, (void *)buffer, true);                                                \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
FOR_EACH_JNI_PRIMITIVE(DEFINE_ARRAY_FUNCTIONS)

/* Collections go on meanwhile: only this array stays in place. */
static void *jni_GetPrimitiveArrayCritical(JNIEnv *env, jarray handle, jboolean *is_copy)
{
    ENTER_VM(env);
    Array *array = jni_array(handle);
    VEC_PUSH(NULL, t->jni->critical, &array->object);
    if (is_copy)
        *is_copy = false;
    return array_element_address(array, 0);
}

static void jni_ReleasePrimitiveArrayCritical(JNIEnv *env, jarray handle, void *elements UNUSED, jint mode UNUSED)
{
    ENTER_VM(env);
    VEC_EACH(held, t->jni->critical) {
        if (*held == jni_object(handle)) {
            *held = VEC_POP(t->jni->critical);
            return;
        }
    }
}

Object *jni_direct_buffer_new(Thread *t, void *address, int64_t capacity)
{
    return java_construct(t, KNOWN_METHOD(t, "java/nio/DirectByteBuffer", "<init>", "(JJ)V"),
                          ARGS(LONG_VALUE((intptr_t)address), LONG_VALUE(capacity)));
}

static jobject jni_NewDirectByteBuffer(JNIEnv *env, void *address, jlong capacity)
{
    ENTER_VM(env);
    return jni_local(t, jni_direct_buffer_new(t, address, capacity));
}

static Object *as_direct_buffer(Thread *t, jobject handle)
{
    Class *direct = KNOWN_CLASS(t, "sun/nio/ch/DirectBuffer");
    Object *buffer = jni_object(handle);
    return buffer && class_is_subtype(object_class(buffer), direct) ? buffer : NULL;
}

static void *jni_GetDirectBufferAddress(JNIEnv *env, jobject handle)
{
    ENTER_VM(env);
    const Object *buffer = as_direct_buffer(t, handle);
    return buffer ? OBJECT_FIELD(void *, buffer, KNOWN_OFFSET(t, "java/nio/Buffer", "address")) : NULL;
}

static jlong jni_GetDirectBufferCapacity(JNIEnv *env, jobject handle)
{
    ENTER_VM(env);
    const Object *buffer = as_direct_buffer(t, handle);
    return buffer ? OBJECT_FIELD(int32_t, buffer, KNOWN_OFFSET(t, "java/nio/Buffer", "capacity")) : -1;
}

#define ADD_ARRAY_FUNCTIONS(Name, ...)    \
    JNI_ADD(New##Name##Array)             \
    JNI_ADD(Get##Name##ArrayElements)     \
    JNI_ADD(Release##Name##ArrayElements) \
    JNI_ADD(Get##Name##ArrayRegion)       \
    JNI_ADD(Set##Name##ArrayRegion)

void jni_add_array_functions(JniTable *table)
{
    FOR_EACH_JNI_PRIMITIVE(ADD_ARRAY_FUNCTIONS)
    JNI_ADD(GetArrayLength)
    JNI_ADD(NewObjectArray)
    JNI_ADD(GetObjectArrayElement)
    JNI_ADD(SetObjectArrayElement)
    JNI_ADD(GetPrimitiveArrayCritical)
    JNI_ADD(ReleasePrimitiveArrayCritical)
    JNI_ADD(NewDirectByteBuffer)
    JNI_ADD(GetDirectBufferAddress)
    JNI_ADD(GetDirectBufferCapacity)
}
