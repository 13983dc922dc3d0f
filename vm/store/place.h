/* Where the user's cache lies, and whether a file there can be believed. It holds machine code, so whoever can write it
 * can run code as its user. */
#ifndef KILN_PLACE_H
#define KILN_PLACE_H
#include "vm/base/arena.h"

#define CACHE_FILE_NAME "kiln-cache.db"
#define SHIPPED_FILE_NAME "jdk.db"

/* KILN_CACHE_DIR, or kiln's folder among the XDG caches; NULL if the user has no home. It need not exist. */
char *place_cache_folder(Arena *arena);
char *place_absolute(Arena *arena, const char *path);
bool place_make_folder(const char *folder); /* with its parents, for the user alone; sets errno */

/* Why it must not be used, as in "others can write it"; NULL if it may be, or does not exist. */
const char *place_folder_problem(const char *folder);
const char *place_file_problem(const char *path); /* SQLite's journal beside it counts too */

bool place_delete_file(const char *path); /* and its journal; false, with errno set, if it is still there */
#endif
