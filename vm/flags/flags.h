/* The values of the -XX flags, fixed before the VM starts. */
#ifndef KILN_FLAGS_H
#define KILN_FLAGS_H
#include "vm/base/base.h"
#include "vm/flags/flag_table.h"

typedef bool FlagBOOL;
typedef int64_t FlagINT;
typedef int64_t FlagSIZE;
typedef double FlagDOUBLE;
typedef const char *FlagSTRING;

#define AS_FLAG_FIELD(type, name, ...) Flag##type name;
typedef struct {
    FOR_EACH_FLAG(AS_FLAG_FIELD)
} Flags;
extern Flags flags;
#endif
