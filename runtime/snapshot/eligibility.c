/* Which runs the snapshot can serve: those whose options would have led the classes in it to the same state. */
#include <string.h>

#include "runtime/boot/options.h"
#include "runtime/snapshot/internal.h"
#include "vm/classfile/parser.h"
#include "vm/flags/flag_info.h"
#include "vm/flags/options.h"

enum { LEAST_HEAP_BYTES = 16 << 20 };

/* Prefixes of the properties that reach the snapshot's classes in a way that property_reads.c does not see. */
/* clang-format off */
static const char *const structural_properties[] = {
    "java.home", "jdk.boot.class.path", "jdk.module.addmods", "jdk.module.boot", "jdk.module.limitmods",
    "jdk.module.main", "jdk.module.patch", "jdk.module.path", "jdk.module.show", "jdk.module.upgrade",
    "jdk.module.validation", "jdk.reflect.", "sun.reflect.", "java.locale.useOldISOCodes",
};
/* clang-format on */

/* Whether a rule such as -ea:java.util... could name a class of java.base. */
static bool may_name_library_class(const AssertionRule *rule)
{
    size_t length = strcspn(rule->name, ".");
    return length && (strncmp(rule->name, "java", length) == 0 || strncmp(rule->name, "jdk", length) == 0 ||
                      strncmp(rule->name, "sun", length) == 0);
}

static const char *flag_that_rules_out(void)
{
    return flags.MaxHeapSize < LEAST_HEAP_BYTES                               ? "-Xmx below 16m"
           : flag_info[FLAG_AutoBoxCacheMax].origin == FLAG_FROM_COMMAND_LINE ? "-XX:AutoBoxCacheMax"
           : flags.BytecodeVerificationLocal                                  ? "-XX:+BytecodeVerificationLocal"
           : !flags.ClassUnloading                                            ? "-XX:-ClassUnloading"
           : !flags.RegisterFinalizers                                        ? "--finalization=disabled"
           : !flags.UseReflectionAdapters                                     ? "-XX:-UseReflectionAdapters"
           : strcmp(flags.ReflectionAccessor, "handle") != 0                  ? "-XX:ReflectionAccessor"
           : flags.ReflectionTrace                                            ? "-XX:ReflectionTrace"
           : preview_features_enabled                                         ? "--enable-preview"
           : options.system_assertions                                        ? "-esa"
                                                                              : NULL;
}

const char *option_that_rules_out(void)
{
    VEC_EACH(rule, options.assertion_rules)
        if (rule->enabled && may_name_library_class(rule))
            return arena_printf(&options.arena, "-ea:%s", rule->name);
    VEC_EACH(property, options.properties)
        for (size_t i = 0; i < COUNT_OF(structural_properties); i++)
            if (text_after(property->key, structural_properties[i]))
                return arena_printf(&options.arena, "the property %s", property->key);
    return flag_that_rules_out();
}

const char *property_that_rules_out(void)
{
    for (const Symbol **key = snapshot_facts.property_keys; *key; key++)
        if (options_property((*key)->text))
            return arena_printf(&options.arena, "the property %s", (*key)->text);
    return NULL;
}
