/* Loads the libraries that -XX:JitPlugin names. */
#ifndef KILN_PLUGIN_LOADER_H
#define KILN_PLUGIN_LOADER_H
#include <stdint.h>

/* Before jit_init. Exits with a message if one cannot be used. */
void plugins_load(void);
/* Of the libraries' contents and arguments, in order, for the keys of caches; 0 if there are none. */
uint64_t plugins_hash(void);
#endif
