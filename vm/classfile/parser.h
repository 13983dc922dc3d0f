/* Reads a class file into metadata and checks its format (JVMS 4.8). It loads nothing. */
#ifndef KILN_PARSER_H
#define KILN_PARSER_H
#include "vm/link/class.h"

enum { OLDEST_CLASS_VERSION = 45, NEWEST_CLASS_VERSION = 69 };

extern bool preview_features_enabled; /* --enable-preview */

typedef struct {
    const uint8_t *bytes;
    size_t length;
    Symbol *name;         /* for messages, until the file has given its own; may be NULL */
    Zone *zone;           /* for the class's metadata */
    bool check_syntax;    /* of names, descriptors and flags. Bounds and constant-pool tags are always checked. */
    bool keep_stack_maps; /* for the verifier */
    bool trusted;         /* the JDK's VM annotations count */
    bool inject_fields;   /* those of vm/link/known.h, if the class has any */
} ParseRequest;

typedef struct {
    Symbol *super_name; /* NULL for Object */
    Symbol **interface_names;
    const uint32_t *text_offsets; /* of the Utf8 constants in the file, by pool index */
    Class draft;                  /* what the file says; its members have no owner, and its fields no offset */
} ParsedClass;

/* Returns false with a LinkageError pending. */
bool classfile_parse(Thread *t, Arena *arena, const ParseRequest *request, ParsedClass *result);
#endif
