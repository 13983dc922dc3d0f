/* Notes which system properties the state of the snapshot depends on. Each must be absent while it is made, and a run
 * that sets one boots the ordinary way. */
#include <stdio.h>

#include "runtime/snapshot/internal.h"
#include "vm/base/metadata.h"
#include "vm/exception/exception.h"
#include "vm/flags/flags.h"
#include "vm/interp/call.h"
#include "vm/interp/stack_walk.h"
#include "vm/interp/vm_native.h"
#include "vm/link/java_string.h"
#include "vm/link/known.h"

static VEC(const Symbol *) keys;

/* The class of the innermost initialiser that is running, or NULL. */
static const Class *initializing_class(const Thread *t)
{
    for (StackWalk walk = stack_walk_begin(t); stack_walk_next(&walk);)
        if (walk.method->name == SYM("<clinit>"))
            return walk.method->owner;
    return NULL;
}

static void note_read(const Thread *t, const Symbol *key, bool is_present)
{
    const Class *reader = initializing_class(t);
    if ((reader && !class_stays_initialized(reader)) || property_is_read_in_each_run(key->text))
        return;
    if (is_present)
        snapshot_complain("%s reads the property %s", reader ? reader->name->text : "the training", key->text);
    VEC_EACH(noted, keys)
        if (*noted == key)
            return;
    VEC_PUSH(NULL, keys, key);
    if (flags.PrintSharedSpaces)
        fprintf(stdout, "A run that sets %s will not use this snapshot\n", key->text);
}

static Value look_up(Thread *t, Object *map, Object *key, bool is_noted)
{
    Method *get = KNOWN_METHOD(t, "java/util/Map", "get", "(Ljava/lang/Object;)Ljava/lang/Object;");
    Value value = java_call_virtual(t, get, ARGS(REF_VALUE(map), REF_VALUE(key)));
    if (is_noted && !exception_pending(t))
        note_read(t, string_to_symbol(key), value.ref != NULL);
    return value;
}

/* The training has no Properties with defaults, or with values that are not strings. */
static Value get_property(Thread *t, Value *args)
{
    return look_up(t, args[0].ref, args[1].ref, args[0].ref == static_object(t, "java/lang/System", "props"));
}

static Value get_saved_property(Thread *t, Value *args)
{
    return look_up(t, static_object(t, "jdk/internal/misc/VM", "savedProps"), args[0].ref, true);
}

void property_reads_watch(void)
{
    static const VmNativeEntry natives[] = {
        {"java/util/Properties", "getProperty", "(Ljava/lang/String;)Ljava/lang/String;", get_property},
        {"jdk/internal/misc/VM", "getSavedProperty", NULL, get_saved_property},
    };
    vm_native_register(natives, COUNT_OF(natives));
}

const Symbol **property_reads_finish(void)
{
    VEC_PUSH(NULL, keys, NULL);
    return metadata_copy(keys.items, keys.count * sizeof(Symbol *));
}
