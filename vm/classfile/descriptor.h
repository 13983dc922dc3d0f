/* Reading field and method descriptors that are known to be well formed (JVMS 4.3). */
#ifndef KILN_DESCRIPTOR_H
#define KILN_DESCRIPTOR_H
#include "vm/base/arena.h"

enum { MAX_ARGUMENTS = 256 }; /* 255 and an appendix */

const char *descriptor_skip_type(const char *type);
/* Fills `kinds` with the declared parameters' kinds and returns how many there are. */
uint32_t descriptor_parameters(const char *method_descriptor, Kind kinds[MAX_ARGUMENTS]);
const char *descriptor_result(const char *method_descriptor);
/* The type that starts at `type` as source code spells it: "java.lang.String[]". */
char *descriptor_source_name(Arena *arena, const char *type);
/* "void a.B.run(int)", or "void run(int)" with a NULL holder. */
char *descriptor_source_method(Arena *arena, const char *holder, const char *name, const char *method_descriptor);
char *name_with_dots(Arena *arena, const char *internal_name);
#endif
