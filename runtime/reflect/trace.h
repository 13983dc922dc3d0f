/* -XX:ReflectionTrace: what a run reaches by reflection, as GraalVM's reachability-metadata.json. Without the flag,
 * these do nothing. None reaches a safepoint. */
#ifndef KILN_REFLECT_TRACE_H
#define KILN_REFLECT_TRACE_H
#include "vm/link/class.h"

void reflection_trace_open(void); /* exits if the file cannot be written */
void reflection_trace_write(void);

void note_reached_class(const Class *c);
void note_reached_class_use(const Class *c, const char *use); /* a property of the schema, such as "serializable" */
void note_reached_missing_class(const char *internal_name);
void note_reached_method(const Method *method);
void note_reached_field(const Field *field);
#endif
