/* The flag table as data, for code that treats all flags alike. */
#ifndef KILN_FLAG_INFO_H
#define KILN_FLAG_INFO_H
#include <stdio.h>

#include "vm/flags/flags.h"

typedef enum { FLAG_TYPE_BOOL, FLAG_TYPE_INT, FLAG_TYPE_SIZE, FLAG_TYPE_DOUBLE, FLAG_TYPE_STRING } FlagType;
typedef enum { FLAG_FROM_DEFAULT, FLAG_FROM_COMMAND_LINE, FLAG_FROM_ERGONOMICS } FlagOrigin;

#define AS_FLAG_INDEX(type, name, ...) FLAG_##name,
typedef enum { FOR_EACH_FLAG(AS_FLAG_INDEX) FLAG_COUNT } FlagIndex;

typedef struct {
    const char *name;
    void *value; /* its field of `flags` */
    double least, most;
    FlagType type;
    FlagOrigin origin;
} FlagInfo;
extern FlagInfo flag_info[FLAG_COUNT];
extern const Flags default_flags;

FlagInfo *flag_find(const char *name, size_t length); /* NULL if there is none */
void flags_print(FILE *out);                          /* in the columns of HotSpot's PrintFlagsFinal */
void flags_print_changed(FILE *out);                  /* as one line of options */
void flag_print_option(FILE *out, const FlagInfo *flag);

typedef struct {
    char text[32];
} NumberText;
NumberText flag_format_number(double number, FlagType type); /* as a user would write it: "64m" */
#endif
