/* The VM's options, apart from those that set flags (vm/flags/options.h). Fixed before the VM starts. */
#ifndef KILN_BOOT_OPTIONS_H
#define KILN_BOOT_OPTIONS_H
#include <jni.h>

#include "vm/base/arena.h"

typedef struct {
    const char *key, *value;
} Property;

typedef struct {
    const char *name; /* of a class or a package, with dots */
    bool is_package, enabled;
} AssertionRule;

typedef struct {
    Arena arena;                 /* holds the rest, for good */
    VEC(const char *) arguments; /* as RuntimeMXBean.getInputArguments() gives them */
    VEC(Property) properties;    /* of equal keys, the last counts */
    VEC(AssertionRule) assertion_rules;
    bool user_assertions, system_assertions;
    const char *boot_path_append;
    void (*exit_hook)(jint status); /* an embedding program's */
    void (*abort_hook)(void);
} Options;
extern Options options;

/* Reads JAVA_TOOL_OPTIONS, the arguments and _JAVA_OPTIONS, in that order. On false, stderr says why, and none of them
 * has a lasting effect. */
bool options_parse(const JavaVMInitArgs *arguments);
const char *options_property(const char *key); /* as the command line sets it, or NULL */

/* The JDK-shaped folder whose class library the VM runs. Exits if there is none, or it is not of JDK 25. */
const char *options_java_home(void);
/* The JDK that it links to, or else itself. Native libraries are loaded from there: they find others by their own
 * paths, and an update may have added some. */
const char *options_jdk_home(void);
#endif
