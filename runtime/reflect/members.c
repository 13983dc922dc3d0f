/* Method, Constructor, Field, Parameter and RecordComponent objects. A `slot` is an index into the class's methods
 * or fields. Names are interned, as the library compares them by identity. */
#include "runtime/jni/jni_bridge.h"
#include "runtime/reflect/reflect.h"
#include "runtime/reflect/trace.h"
#include "runtime/services.h"
#include "vm/link/dynamic.h"
#include "vm/link/resolve.h"

#define PARAMETER "java/lang/reflect/Parameter"
#define COMPONENT "java/lang/reflect/RecordComponent"

/* These fill a field of the local `object`. */
#define SET_REF(class_name, name, value) reflect_set(t, object, KNOWN_OFFSET(t, class_name, name), value)
#define SET_INT(class_name, name, value) (OBJECT_FIELD(int32_t, object, KNOWN_OFFSET(t, class_name, name)) = (value))

/* Method and Constructor each declare these fields themselves. */
#define EXECUTABLE_OFFSET(name) \
    (is_constructor ? KNOWN_OFFSET(t, REFLECT_CONSTRUCTOR, name) : KNOWN_OFFSET(t, REFLECT_METHOD, name))
#define SET_EXECUTABLE_REF(name, value) reflect_set(t, object, EXECUTABLE_OFFSET(name), value)

#define ATTRIBUTE(member, name) attribute_find((member)->attributes, SYM(name))
#define ATTRIBUTE_BYTES(member, name) reflect_attribute_bytes(t, ATTRIBUTE(member, name))

static Object *type_mirror(Thread *t, const Class *user, const char *type)
{
    const Class *c = class_load_type(t, user->loader, type);
    return c ? c->mirror : NULL;
}

static Array *exception_mirrors(Thread *t, const Method *method)
{
    Bytes list = ATTRIBUTE(method, "Exceptions");
    ArrayBuilder mirrors = array_builder_new(t, known.Class, table_count(list));
    for (uint32_t i = 0; mirrors.array && i < table_count(list); i++) {
        const Class *thrown = resolve_class(t, method->owner, table_index(list, i));
        array_builder_add(t, &mirrors, thrown ? thrown->mirror : NULL);
    }
    return mirrors.array;
}

static Class *executable_class(Thread *t, bool is_constructor)
{
    return is_constructor ? KNOWN_CLASS(t, REFLECT_CONSTRUCTOR) : KNOWN_CLASS(t, REFLECT_METHOD);
}

static bool fill_method_only(Thread *t, Object *object, const Method *method)
{
    return SET_REF(REFLECT_METHOD, "returnType",
                   type_mirror(t, method->owner, descriptor_result(method->descriptor->text))) &&
           SET_REF(REFLECT_METHOD, "name", string_of_symbol(t, method->name)) &&
           SET_REF(REFLECT_METHOD, "annotationDefault", ATTRIBUTE_BYTES(method, "AnnotationDefault"));
}

Object *reflect_method_object(Thread *t, Method *method)
{
    const Class *owner = method->owner;
    bool is_constructor = method_is_constructor(method);
    Object *object = reflect_allocate(t, executable_class(t, is_constructor));
    if (!object)
        return NULL;
    OBJECT_FIELD(int32_t, object, EXECUTABLE_OFFSET("slot")) = (int32_t)(method - owner->methods);
    OBJECT_FIELD(int32_t, object, EXECUTABLE_OFFSET("modifiers")) = method->access & METHOD_MODIFIERS;
    bool filled =
        SET_EXECUTABLE_REF("clazz", owner->mirror) &&
        SET_EXECUTABLE_REF("parameterTypes", dynamic_parameter_mirrors(t, owner->loader, method->descriptor)) &&
        (is_constructor || fill_method_only(t, object, method)) &&
        SET_EXECUTABLE_REF("exceptionTypes", exception_mirrors(t, method)) &&
        SET_EXECUTABLE_REF("signature", reflect_signature(t, owner, ATTRIBUTE(method, "Signature"))) &&
        SET_EXECUTABLE_REF("annotations", ATTRIBUTE_BYTES(method, "RuntimeVisibleAnnotations")) &&
        SET_EXECUTABLE_REF("parameterAnnotations", ATTRIBUTE_BYTES(method, "RuntimeVisibleParameterAnnotations"));
    return filled ? object : NULL;
}

Method *reflect_method_of(Thread *t, Object *executable)
{
    bool is_constructor = object_class(executable) != executable_class(t, false);
    const Class *owner = mirror_class(object_get_ref(executable, EXECUTABLE_OFFSET("clazz")));
    return &owner->methods[OBJECT_FIELD(int32_t, executable, EXECUTABLE_OFFSET("slot"))];
}

Object *reflect_field_object(Thread *t, Field *field)
{
    const Class *owner = field->owner;
    Object *object = reflect_allocate(t, KNOWN_CLASS(t, REFLECT_FIELD));
    if (!object)
        return NULL;
    SET_INT(REFLECT_FIELD, "slot", (int32_t)(field - owner->fields));
    SET_INT(REFLECT_FIELD, "modifiers", field->access & FIELD_MODIFIERS);
    OBJECT_FIELD(uint8_t, object, KNOWN_OFFSET(t, REFLECT_FIELD, "trustedFinal")) = field_is_trusted_final(field);
    bool filled = SET_REF(REFLECT_FIELD, "clazz", owner->mirror) &&
                  SET_REF(REFLECT_FIELD, "name", string_of_symbol(t, field->name)) &&
                  SET_REF(REFLECT_FIELD, "type", type_mirror(t, owner, field->descriptor->text)) &&
                  SET_REF(REFLECT_FIELD, "signature", reflect_signature(t, owner, ATTRIBUTE(field, "Signature"))) &&
                  SET_REF(REFLECT_FIELD, "annotations", ATTRIBUTE_BYTES(field, "RuntimeVisibleAnnotations"));
    return filled ? object : NULL;
}

Field *reflect_field_of(Thread *t, Object *field)
{
    const Class *owner = mirror_class(object_get_ref(field, KNOWN_OFFSET(t, REFLECT_FIELD, "clazz")));
    return &owner->fields[OBJECT_FIELD(int32_t, field, KNOWN_OFFSET(t, REFLECT_FIELD, "slot"))];
}

static jobjectArray declared_executables(JNIEnv *env, jclass handle, bool public_only, bool constructors)
{
    ENTER_VM(env);
    Class *c = jni_class(handle);
    note_reached_class(c);
    if (!class_link(t, c))
        return NULL;
    ArrayBuilder result = array_builder_new(t, executable_class(t, constructors), c->method_count);
    for (uint32_t i = 0; result.array && i < c->method_count; i++) {
        Method *method = &c->methods[i];
        bool wanted = constructors ? method_is_constructor(method) : method->name->text[0] != '<';
        if (wanted && (!public_only || method->access & ACC_PUBLIC))
            array_builder_add(t, &result, reflect_method_object(t, method));
    }
    return jni_local(t, array_builder_finish(t, &result));
}

JVM_ENTRY jobjectArray JVM_GetClassDeclaredMethods(JNIEnv *env, jclass handle, jboolean public_only)
{
    return declared_executables(env, handle, public_only, false);
}

JVM_ENTRY jobjectArray JVM_GetClassDeclaredConstructors(JNIEnv *env, jclass handle, jboolean public_only)
{
    return declared_executables(env, handle, public_only, true);
}

JVM_ENTRY jobjectArray JVM_GetClassDeclaredFields(JNIEnv *env, jclass handle, jboolean public_only)
{
    ENTER_VM(env);
    Class *c = jni_class(handle);
    note_reached_class(c);
    if (!class_link(t, c))
        return NULL;
    ArrayBuilder result = array_builder_new(t, KNOWN_CLASS(t, REFLECT_FIELD), c->field_count);
    for (uint32_t i = 0; result.array && i < c->field_count; i++) {
        Field *field = &c->fields[i];
        if (!(field->flags & FIELD_INJECTED) && (!public_only || field->access & ACC_PUBLIC))
            array_builder_add(t, &result, reflect_field_object(t, field));
    }
    return jni_local(t, array_builder_finish(t, &result));
}

JVM_ENTRY jbyteArray JVM_GetMethodTypeAnnotations(JNIEnv *env, jobject executable)
{
    ENTER_VM(env);
    return jni_local(t, ATTRIBUTE_BYTES(reflect_method_of(t, jni_object(executable)), "RuntimeVisibleTypeAnnotations"));
}

JVM_ENTRY jbyteArray JVM_GetFieldTypeAnnotations(JNIEnv *env, jobject field)
{
    ENTER_VM(env);
    return jni_local(t, ATTRIBUTE_BYTES(reflect_field_of(t, jni_object(field)), "RuntimeVisibleTypeAnnotations"));
}

/* `row` is a name index and flags (JVMS 4.7.24). The parser does not check the index. */
static Object *parameter_object(Thread *t, const Object *executable, const Class *owner, const uint8_t *row,
                                int32_t index)
{
    uint16_t name = read_u2(row);
    if (name && !reflect_check_constant(t, owner, name, TAG_BIT(CONSTANT_UTF8)))
        return NULL;
    Object *object = reflect_allocate(t, KNOWN_CLASS(t, PARAMETER));
    if (!object)
        return NULL;
    SET_INT(PARAMETER, "modifiers", read_u2(row + 2));
    SET_INT(PARAMETER, "index", index);
    bool filled = SET_REF(PARAMETER, "executable", executable) &&
                  SET_REF(PARAMETER, "name", name ? string_new(t, pool_utf8(&owner->pool, name)->text) : NULL);
    return filled ? object : NULL;
}

JVM_ENTRY jobjectArray JVM_GetMethodParameters(JNIEnv *env, jobject handle)
{
    ENTER_VM(env);
    Object *executable = jni_object(handle);
    const Method *method = reflect_method_of(t, executable);
    const uint8_t *table = ATTRIBUTE(method, "MethodParameters").data;
    if (!table)
        return NULL;
    ArrayBuilder result = array_builder_new(t, KNOWN_CLASS(t, PARAMETER), table[0]);
    for (int32_t i = 0; result.array && i < table[0]; i++)
        array_builder_add(t, &result, parameter_object(t, executable, method->owner, table + 1 + 4 * (size_t)i, i));
    return jni_local(t, result.array);
}

typedef struct {
    const Symbol *name, *descriptor;
    Bytes signature, annotations, type_annotations;
} RecordComponent;

/* Reads one record_component_info (JVMS 4.7.30), and moves the cursor past it. */
static RecordComponent read_component(const ConstantPool *pool, const uint8_t **cursor)
{
    const uint8_t *at = *cursor;
    RecordComponent component = {.name = pool_utf8(pool, read_u2(at)), .descriptor = pool_utf8(pool, read_u2(at + 2))};
    uint32_t attribute_count = read_u2(at + 4);
    for (at += 6; attribute_count > 0; attribute_count--) {
        const Symbol *name = pool_utf8(pool, read_u2(at));
        Bytes content = {at + 6, read_u4(at + 2)};
        if (name == SYM("Signature"))
            component.signature = content;
        else if (name == SYM("RuntimeVisibleAnnotations"))
            component.annotations = content;
        else if (name == SYM("RuntimeVisibleTypeAnnotations"))
            component.type_annotations = content;
        at = content.data + content.length;
    }
    *cursor = at;
    return component;
}

static Object *component_object(Thread *t, const Class *record, RecordComponent component)
{
    SCOPED_ARENA(arena);
    const Symbol *accessor_descriptor = symbol_of_transient(arena_printf(&arena, "()%s", component.descriptor->text));
    Method *accessor = class_lookup_method(record, component.name, accessor_descriptor);
    Object *object = reflect_allocate(t, KNOWN_CLASS(t, COMPONENT));
    bool filled = object && SET_REF(COMPONENT, "clazz", record->mirror) &&
                  SET_REF(COMPONENT, "name", string_of_symbol(t, component.name)) &&
                  SET_REF(COMPONENT, "type", type_mirror(t, record, component.descriptor->text)) &&
                  SET_REF(COMPONENT, "accessor", accessor ? reflect_method_object(t, accessor) : NULL) &&
                  SET_REF(COMPONENT, "signature", reflect_signature(t, record, component.signature)) &&
                  SET_REF(COMPONENT, "annotations", reflect_attribute_bytes(t, component.annotations)) &&
                  SET_REF(COMPONENT, "typeAnnotations", reflect_attribute_bytes(t, component.type_annotations));
    return filled ? object : NULL;
}

JVM_ENTRY jobjectArray JVM_GetRecordComponents(JNIEnv *env, jclass handle)
{
    ENTER_VM(env);
    Class *c = jni_class(handle);
    note_reached_class(c);
    Bytes table = ATTRIBUTE(c, "Record");
    if (!table.data || !class_link(t, c))
        return NULL;
    ArrayBuilder result = array_builder_new(t, KNOWN_CLASS(t, COMPONENT), table_count(table));
    const uint8_t *cursor = table.data + 2;
    for (uint32_t i = 0; result.array && i < table_count(table); i++)
        array_builder_add(t, &result, component_object(t, c, read_component(&c->pool, &cursor)));
    return jni_local(t, result.array);
}
