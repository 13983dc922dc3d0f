/* Looks in the user's cache and then in the shipped store, for one thread at a time. Each is opened by its first get.
 */
#ifndef KILN_READER_H
#define KILN_READER_H
#include "vm/store/database.h"

typedef enum { FOUND_NOWHERE, FOUND_IN_CACHE, FOUND_SHIPPED } Finding;

void reader_init(const char *cache_path, bool cache_exists, const char *shipped_path); /* either path may be NULL */
bool reader_may_find(void);
Finding reader_get(Hash name, Row *found); /* as database_get */
void reader_stop_holding(void);            /* keeps no lock between gets from now on */
#endif
