/* What the commands of kiln-aot share. */
#ifndef KILN_AOT_H
#define KILN_AOT_H
#include "vm/base/arena.h"

typedef struct {
    const char *path;   /* of the file */
    const char *folder; /* NULL if the user named a file */
} Cache;

typedef VEC(const char *) Words;

typedef struct {
    Cache cache;
    bool replaces_cache, is_quiet, only_summary;
    const char *class_path; /* of the libraries that the jars need; may be NULL */
    Words vm_options, operands;
} Invocation;

extern Arena arena;

/* main.c. These exit: the first with 1, the second with 2 and a hint at --help. */
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void misused(const char *format, ...) PRINTF_LIKE(1);
const char *find_java_home(void); /* of the kiln that was built or installed with this program */

/* The commands return the exit status. */
int command_compile(Invocation *invocation);
int command_train(Invocation *invocation);
int command_list(Invocation *invocation);
int command_verify(Invocation *invocation);
int command_clear(Invocation *invocation);

/* inspect.c */
void cache_require_private(Cache cache);
void cache_print_summary(Cache cache); /* on stderr */
#endif
