/* Reads an event log (docs/events.md), for kiln-log and kiln-warmup. */
#ifndef KILN_LOG_READER_H
#define KILN_LOG_READER_H
#include <jansson.h>

#include "vm/base/arena.h"

typedef void EventVisitor(json_t *event, void *context); /* the event lasts for the call */

/* Visits each event in turn, the header first; "-" is stdin. CRLF, a byte-order mark, UTF-16 and a last line that was
 * cut short are fine. On false, stderr has the file, the line and what is wrong. */
bool log_read(const char *path, EventVisitor *visit, void *context);

/* A field that is absent, or of another type, reads as 0 or "". */
bool event_is(const json_t *event, const char *kind);
int64_t event_integer(const json_t *event, const char *key);
/* In modified UTF-8, as a name may hold a NUL; vm/events/text.h prints that. */
char *event_text(Arena *arena, const json_t *event, const char *key);
#endif
