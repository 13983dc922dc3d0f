#include "vm/store/sqlite.h"

#include "vm/base/library.h"

Sqlite sqlite;

bool sqlite_load(void)
{
#define AS_IMPORT(name) {"sqlite3_" #name, &sqlite.name},
    static const Import imports[] = {FOR_EACH_SQLITE_FUNCTION(AS_IMPORT){0}};
    static Library library = {.soname = "libsqlite3.so.0", .imports = imports};
    return library_open(&library);
}
