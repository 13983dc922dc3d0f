#include "vm/flags/flag_info.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define AS_DEFAULT(type, name, initial, ...) .name = (initial),
Flags flags = {FOR_EACH_FLAG(AS_DEFAULT)};
const Flags default_flags = {FOR_EACH_FLAG(AS_DEFAULT)};

#define AS_INFO(type, name, initial, least, most, description) \
    [FLAG_##name] = {#name, &flags.name, (least), (most), FLAG_TYPE_##type, FLAG_FROM_DEFAULT},
FlagInfo flag_info[FLAG_COUNT] = {FOR_EACH_FLAG(AS_INFO)};

FlagInfo *flag_find(const char *name, size_t length)
{
    for (FlagInfo *flag = flag_info; flag < flag_info + FLAG_COUNT; flag++)
        if (strncmp(flag->name, name, length) == 0 && flag->name[length] == '\0')
            return flag;
    return NULL;
}

/* `buffer` may hold the result. */
static const char *value_text(const FlagInfo *flag, NumberText *buffer)
{
    switch (flag->type) {
    case FLAG_TYPE_BOOL: return *(FlagBOOL *)flag->value ? "true" : "false";
    case FLAG_TYPE_STRING: return *(FlagSTRING *)flag->value ?: "";
    case FLAG_TYPE_DOUBLE: snprintf(buffer->text, sizeof buffer->text, "%f", *(FlagDOUBLE *)flag->value); break;
    case FLAG_TYPE_INT:
    case FLAG_TYPE_SIZE: snprintf(buffer->text, sizeof buffer->text, "%" PRId64, *(FlagINT *)flag->value); break;
    }
    return buffer->text;
}

static void print_flag(FILE *out, const FlagInfo *flag)
{
    static const char *const type_names[] = {[FLAG_TYPE_BOOL] = "bool",
                                             [FLAG_TYPE_INT] = "intx",
                                             [FLAG_TYPE_SIZE] = "size_t",
                                             [FLAG_TYPE_DOUBLE] = "double",
                                             [FLAG_TYPE_STRING] = "ccstr"};
    static const char *const origin_names[] = {[FLAG_FROM_DEFAULT] = "default",
                                               [FLAG_FROM_COMMAND_LINE] = "command line",
                                               [FLAG_FROM_ERGONOMICS] = "ergonomic"};
    fprintf(out, "%9s %-40s = %-30s %20s {%s}\n", type_names[flag->type], flag->name,
            value_text(flag, &(NumberText){0}), "{product}", origin_names[flag->origin]);
}

void flag_print_option(FILE *out, const FlagInfo *flag)
{
    if (flag->type == FLAG_TYPE_BOOL)
        fprintf(out, "-XX:%c%s", *(FlagBOOL *)flag->value ? '+' : '-', flag->name);
    else
        fprintf(out, "-XX:%s=%s", flag->name, value_text(flag, &(NumberText){0}));
}

void flags_print_changed(FILE *out)
{
    for (const FlagInfo *flag = flag_info; flag < flag_info + FLAG_COUNT; flag++) {
        if (flag->origin == FLAG_FROM_DEFAULT)
            continue;
        flag_print_option(out, flag);
        fputc(' ', out);
    }
    fputc('\n', out);
    fflush(out);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const FlagInfo *)a)->name, ((const FlagInfo *)b)->name);
}

void flags_print(FILE *out)
{
    FlagInfo sorted[FLAG_COUNT];
    memcpy(sorted, flag_info, sizeof sorted);
    qsort(sorted, FLAG_COUNT, sizeof sorted[0], compare_names);
    fputs("[Global flags]\n", out);
    for (size_t i = 0; i < FLAG_COUNT; i++)
        print_flag(out, &sorted[i]);
    fflush(out);
}
