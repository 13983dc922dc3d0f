/* How logs name methods and classes. The results are modified UTF-8, for text_add_escaped or `escaped`. */
#ifndef KILN_EVENTS_NAMES_H
#define KILN_EVENTS_NAMES_H
#include "vm/events/events.h"
#include "vm/events/text.h"

char *method_label(Arena *arena, const Method *method); /* "a.B::run" */
const char *origin_name(Origin origin);                 /* "this_run", "disk_cache" or "snapshot" */

/* These escape, and are quick. */
void text_add_class(Text *text, const Class *c, Syntax syntax);        /* as Class.getName() */
void text_add_method(Text *text, const Method *method, Syntax syntax); /* "a.B::run(I)V" */

/* The name of a hidden class has an address. This has what the class does instead, which is the same in every run:
 * "a.B$$Lambda/lambda$main$0", or a hash of its code. */
char *class_stable_name(Arena *arena, const Class *hidden);
#endif
