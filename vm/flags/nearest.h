/* Finds the word that a user most likely meant: offer every candidate, then read `best`. */
#ifndef KILN_NEAREST_H
#define KILN_NEAREST_H
#include <stddef.h>

typedef struct {
    const char *typed;
    size_t typed_length;
    const char *best; /* NULL before the first offer */
    size_t best_distance;
} Nearest;

void nearest_offer(Nearest *nearest, const char *candidate);
#endif
