#include "vm/flags/nearest.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

enum { MAX_COMPARED = 64 }; /* longer than any option's name */

/* Levenshtein distance that ignores case. Replacing costs as much as deleting and inserting, so that an abbreviation
 * is nearer to its long form than to an unrelated short word. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t row[MAX_COMPARED + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (size_t i = 0; i < a_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            size_t above = row[j];
            int same = tolower((unsigned char)a[i]) == tolower((unsigned char)b[j - 1]);
            row[j] = same ? diagonal : MIN(above, row[j - 1]) + 1;
            diagonal = above;
        }
    }
    return row[b_length];
}

void nearest_offer(Nearest *nearest, const char *candidate)
{
    size_t distance = edit_distance(nearest->typed, MIN(nearest->typed_length, MAX_COMPARED), candidate,
                                    strnlen(candidate, MAX_COMPARED));
    if (!nearest->best || distance < nearest->best_distance) {
        nearest->best = candidate;
        nearest->best_distance = distance;
    }
}
