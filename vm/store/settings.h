/* What the flags, HotSpot's among them, and the environment ask of the store. */
#ifndef KILN_STORE_SETTINGS_H
#define KILN_STORE_SETTINGS_H
#include "vm/base/base.h"

typedef struct {
    const char *path;   /* of the user's cache; NULL if this run has none */
    const char *folder; /* the cache folder, which is made on demand; NULL if the user named a file */
    bool is_writable;
    bool is_training;
} StoreSettings;

/* Warns of a cache that cannot be used, and exits if the run depends on it. */
StoreSettings store_settings_choose(const char *java_home, const char *command);
#endif
