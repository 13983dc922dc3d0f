/* These programs have no VM, and so no log for the code cache to report to. */
#include "vm/events/events.h"

void events_note_code_cache(UNUSED size_t used_bytes, UNUSED size_t capacity_bytes, UNUSED bool has_refused) {}
