/* Checks the promise of vm/base/metadata.h. The C heap, the stacks and all libraries except libkiln-low.so lie above
 * the Java heap, so a word that points into any mapping up there breaks it. These addresses are random in each run,
 * which makes it very unlikely that a constant from a class file looks like one. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/boot/boot.h"
#include "vm/base/arena.h"
#include "vm/base/layout.h"
#include "vm/base/metadata.h"
#include "vm/base/sanitizer.h"

enum { MOST_PRINTED = 10 };

typedef struct {
    uintptr_t start, end;
    const char *description;
} Mapping;
typedef VEC(Mapping) Mappings;

static Mappings read_high_mappings(Arena *arena)
{
    FILE *file = fopen("/proc/self/maps", "re");
    if (!file)
        exit_with_error("-XX:+VerifyMetadata cannot read /proc/self/maps: %s", strerror(errno));
    Mappings mappings = {0};
    char *line = NULL, *rest;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
        uintptr_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, &rest, 16);
        bool is_accessible = rest[1] == 'r';
        if (start >= HEAP_END && start <= INTPTR_MAX && is_accessible)
            VEC_PUSH(arena, mappings, (Mapping){start, end, arena_printf(arena, "%s", line)});
    }
    free(line);
    fclose(file);
    return mappings;
}

static int compare_to_mapping(const void *word, const void *element)
{
    uintptr_t address = *(const uintptr_t *)word;
    const Mapping *mapping = element;
    return address < mapping->start ? -1 : address >= mapping->end;
}

IGNORES_POISON bool metadata_check(void)
{
    SCOPED_ARENA(arena);
    Mappings mappings = read_high_mappings(&arena);
    const uintptr_t *words = (const uintptr_t *)METADATA_BASE;
    size_t count = metadata_used_bytes() / sizeof *words, found = 0;
    for (size_t i = 0; i < count && mappings.count; i++) {
        uintptr_t word = words[i];
        const Mapping *mapping = bsearch(&word, mappings.items, mappings.count, sizeof(Mapping), compare_to_mapping);
        if (mapping && found++ < MOST_PRINTED)
            fprintf(stdout, "Metadata at %p holds %#" PRIxPTR ", in %s", (const void *)&words[i], word,
                    mapping->description);
    }
    fprintf(stdout, "Metadata: %zu words checked, %zu malloc or library addresses found\n", count, found);
    return found == 0;
}
