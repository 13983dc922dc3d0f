/* Whether text is a legal name or descriptor (JVMS 4.2, 4.3, 4.4.7). Names and descriptors are NUL-terminated. */
#ifndef KILN_SYNTAX_H
#define KILN_SYNTAX_H
#include "vm/base/base.h"

enum { MAX_DIMENSIONS = 255, MAX_ARGUMENT_SLOTS = 255 };

/* Class files before version 48 may spell a character with more bytes than it needs. */
bool syntax_is_modified_utf8(const uint8_t *bytes, size_t length, bool allow_overlong);
/* `version` is a class file's major version. Before 49, a name that is not ASCII is judged by running Java code. */
bool syntax_is_field_name(const char *name, uint32_t version);
bool syntax_is_method_name(const char *name, uint32_t version);
bool syntax_is_class_name(const char *name, uint32_t version); /* or an array descriptor */
bool syntax_is_field_descriptor(const char *descriptor, uint32_t version);
/* The number of slots that the parameters take, or -1 if the descriptor is malformed. */
int32_t syntax_method_descriptor_slots(const char *descriptor, uint32_t version);
#endif
