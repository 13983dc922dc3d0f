/* Zones: metadata that can be given back. A zone grows in chunks, and is freed as a whole. A zeroed Zone is empty.
 * Nothing here reaches a safepoint. */
#ifndef KILN_ZONE_H
#define KILN_ZONE_H
#include "vm/base/base.h"

typedef struct {
    char *top, *end;
} ZoneRoom;

typedef struct {
    struct ZoneChunk *chunks;
    ZoneRoom room;
    size_t size_bytes; /* of its chunks */
} Zone;

/* Zeroed and 8-aligned. A NULL zone stands for metadata that is never freed. */
void *zone_alloc(Zone *zone, size_t size_bytes) __attribute__((returns_nonnull));
void zone_free(Zone *zone); /* which may itself lie in one of its chunks */

/* What is allocated for a job that may fail: it joins the parent on success, and is given back otherwise. It begins
 * with the parent's spare room, so that small jobs share chunks. */
typedef struct {
    Zone zone, *parent;
    ZoneRoom borrowed;
} TrialZone;
TrialZone zone_begin_trial(Zone *parent);
void zone_commit_trial(TrialZone *trial);
void zone_abandon_trial(TrialZone *trial);

size_t zone_used_bytes(void); /* by all zones */
size_t zone_free_bytes(void); /* of metadata_used_bytes(), what waits to be reused */
#endif
