/* Which classes run their assert statements: -ea, -da, -esa and -dsa. */
#include <string.h>

#include "runtime/boot/options.h"
#include "runtime/jni/jni_bridge.h"
#include "vm/link/java_string.h"
#include "vm/link/loader.h"

/* How closely the rule names the class: 0 if not at all; a class rule beats a package, and a package its parent. */
static size_t rule_rank(const AssertionRule *rule, const char *class_name)
{
    if (!rule->is_package)
        return strcmp(rule->name, class_name) == 0 ? SIZE_MAX : 0;
    size_t length = strlen(rule->name);
    if (length == 0)
        return !strchr(class_name, '.');
    return strncmp(rule->name, class_name, length) == 0 && class_name[length] == '.' ? length : 0;
}

JVM_ENTRY jboolean JVM_DesiredAssertionStatus(JNIEnv *env, jclass unused UNUSED, jclass handle)
{
    ENTER_VM(env);
    SCOPED_ARENA(arena);
    const Class *c = jni_class(handle);
    if (class_is_array(c) || c->primitive_kind != KIND_NONE)
        return false;
    bool enabled = c->loader == boot_loader ? options.system_assertions : options.user_assertions;
    size_t best_rank = 1;
    VEC_EACH(rule, options.assertion_rules) {
        size_t rank = rule_rank(rule, class_external_name(&arena, c));
        if (rank >= best_rank) {
            best_rank = rank;
            enabled = rule->enabled;
        }
    }
    return enabled;
}

static const char DIRECTIVES[] = "java/lang/AssertionStatusDirectives";

static bool store_rules(Thread *t, Object *directives, bool of_packages, const char *names_field,
                        const char *values_field)
{
    int32_t count = 0;
    VEC_EACH(rule, options.assertion_rules)
        count += rule->is_package == of_packages;
    Class *string_array = class_array_of(t, known.String);
    Array *names = string_array ? array_new(t, string_array, count) : NULL;
    Array *values = names ? array_new(t, class_primitive_array(KIND_BOOLEAN), count) : NULL;
    if (!values)
        return false;
    int32_t index = 0;
    VEC_EACH(rule, options.assertion_rules) {
        if (rule->is_package != of_packages)
            continue;
        Object *name = string_new(t, rule->name);
        if (!name)
            return false;
        array_set_ref(names, index, name);
        ARRAY_DATA(uint8_t, values)[index++] = rule->enabled;
    }
    object_set_ref(directives, known_field(t, DIRECTIVES, names_field)->offset, &names->object);
    object_set_ref(directives, known_field(t, DIRECTIVES, values_field)->offset, &values->object);
    return true;
}

JVM_ENTRY jobject JVM_AssertionStatusDirectives(JNIEnv *env, jclass unused UNUSED)
{
    ENTER_VM(env);
    Class *c = known_class(t, DIRECTIVES);
    Object *directives = class_initialize(t, c) ? object_new(t, c) : NULL;
    if (!directives || !store_rules(t, directives, false, "classes", "classEnabled") ||
        !store_rules(t, directives, true, "packages", "packageEnabled"))
        return NULL;
    OBJECT_FIELD(uint8_t, directives, known_field(t, DIRECTIVES, "deflt")->offset) = options.user_assertions;
    return jni_local(t, directives);
}
