/* The sinks that print on stdout by default, in HotSpot's formats, so that tools for its logs read these too. */
#ifndef KILN_STDOUT_LOG_H
#define KILN_STDOUT_LOG_H
#include "vm/base/arena.h"
#include "vm/events/events.h"

void stdout_log_subscribe(void); /* those that the Print flags ask for */
/* Switches the log of EVENT_collection or EVENT_class_load, and its flag, at any time. */
void stdout_log_set_verbose(EventType type, bool on);

/* -XX:+PrintCompilation's columns: milliseconds, id, attributes, tier, method and size. Then the remark, or if that is
 * NULL, where the code came from. Not escaped. */
char *compilation_line(Arena *arena, int64_t nanos, CompileId compile, const char *remark);
#endif
