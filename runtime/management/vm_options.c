/* The -XX flags, for HotSpotDiagnosticMXBean. None can be written. */
#include <string.h>

#include "runtime/management/management.h"
#include "vm/exception/exception.h"
#include "vm/flags/flag_info.h"
#include "vm/link/java_string.h"

static jstring text_handle(Thread *t, const char *text)
{
    return text && !exception_pending(t) ? jni_local(t, string_new(t, text)) : NULL;
}

jobjectArray management_option_names(JNIEnv *env)
{
    ENTER_VM(env);
    SCOPED_ARENA(arena);
    Handles names = {0};
    for (size_t i = 0; i < FLAG_COUNT; i++)
        VEC_PUSH(&arena, names, text_handle(t, flag_info[i].name));
    return exception_pending(t) ? NULL : jni_local(t, array_of_handles(t, known.String, names));
}

static OptionAnswer describe(Thread *t, const FlagInfo *flag)
{
    OptionAnswer answer = {.name = text_handle(t, flag->name)};
    answer.origin = flag->origin == FLAG_FROM_DEFAULT      ? OPTION_FROM_DEFAULT
                    : flag->origin == FLAG_FROM_ERGONOMICS ? OPTION_FROM_ERGONOMICS
                                                           : OPTION_FROM_COMMAND_LINE;
    switch (flag->type) {
    case FLAG_TYPE_BOOL:
        answer.type = OPTION_BOOLEAN;
        answer.value.z = *(const FlagBOOL *)flag->value;
        break;
    case FLAG_TYPE_INT:
    case FLAG_TYPE_SIZE:
        answer.type = OPTION_LONG;
        answer.value.j = *(const FlagINT *)flag->value;
        break;
    case FLAG_TYPE_DOUBLE:
        answer.type = OPTION_DOUBLE;
        answer.value.d = *(const FlagDOUBLE *)flag->value;
        break;
    default: answer.type = OPTION_STRING; answer.value.l = text_handle(t, *(const FlagSTRING *)flag->value);
    }
    return answer;
}

/* With no names, all flags. Returns how many it found. */
jint management_options(JNIEnv *env, jobjectArray names, OptionAnswer *answers, jint count)
{
    ENTER_VM(env);
    SCOPED_ARENA(arena);
    jint found = 0;
    for (jint i = 0; i < count; i++) {
        const char *name = names ? string_text(&arena, array_get_ref((Array *)jni_object(names), i)) : NULL;
        const FlagInfo *flag = name ? flag_find(name, strlen(name)) : &flag_info[i];
        answers[i] = flag ? describe(t, flag) : (OptionAnswer){0};
        found += flag != NULL;
    }
    return exception_pending(t) ? 0 : found;
}
