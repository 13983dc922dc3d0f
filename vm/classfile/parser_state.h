/* What the parts of the class-file parser share. An error leaves by longjmp, so no part checks a result. */
#ifndef KILN_PARSER_STATE_H
#define KILN_PARSER_STATE_H
#include <setjmp.h>

#include "vm/classfile/attributes.h"
#include "vm/classfile/parser.h"

typedef struct {
    const uint8_t *next, *end;
} Reader;

/* What has been worked out about a Utf8 constant, which a file may use thousands of times. */
typedef struct {
    AttributeKind attribute;
    bool attribute_is_known : 1;
    bool is_field_name : 1, is_field_descriptor : 1, is_method_descriptor : 1;
} Utf8Notes;

typedef struct {
    const ParseRequest *request;
    Arena *arena;
    Reader file;
    Class *class;
    Utf8Notes *notes;           /* by constant-pool index */
    uint32_t *text_offsets;     /* likewise */
    uint32_t bootstraps_needed; /* by the dynamic constants and call sites of the pool */
    const char *error_class, *error_message;
    jmp_buf on_error;
} Parser;

_Noreturn void parse_fail(Parser *p, const char *error_class, const char *message);
/* Both throw ClassFormatError; the second adds " in class file NAME". */
#define MALFORMED(p, ...) parse_fail(p, "java/lang/ClassFormatError", arena_printf((p)->arena, __VA_ARGS__))
#define REQUIRE(p, condition, ...)                                                                              \
    do {                                                                                                        \
        if (UNLIKELY(!(condition)))                                                                             \
            MALFORMED(p, "%s in class file %s", arena_printf((p)->arena, __VA_ARGS__), (p)->class->name->text); \
    } while (0)

static inline const uint8_t *take_bytes(Parser *p, Reader *reader, size_t count)
{
    if (UNLIKELY(count > (size_t)(reader->end - reader->next)))
        parse_fail(p, "java/lang/ClassFormatError", "Truncated class file");
    reader->next += count;
    return reader->next - count;
}

static inline uint16_t take_u2(Parser *p, Reader *reader)
{
    return read_u2(take_bytes(p, reader, 2));
}

static inline uint32_t take_u4(Parser *p, Reader *reader)
{
    return read_u4(take_bytes(p, reader, 4));
}

static inline Reader reader_of(Bytes bytes)
{
    return (Reader){bytes.data, bytes.data + bytes.length};
}

static inline bool has_tag(const Parser *p, uint32_t index, ConstantTag tag)
{
    return pool_tag(&p->class->pool, index) == tag;
}

/* parser.c. Sorts the keys, and returns one that comes twice, or NULL. */
const uint64_t *sort_and_find_repeat(uint64_t *keys, uint32_t count);
int compare_keys(const void *a, const void *b);

/* parse_pool.c. The checks take the index of a Utf8 constant, and do nothing unless syntax is to be checked. */
void parse_constant_pool(Parser *p);
void check_pool_syntax(Parser *p);
void check_field_syntax(Parser *p, uint32_t name_index, uint32_t descriptor_index);
void check_method_syntax(Parser *p, uint32_t name_index, uint32_t descriptor_index);

/* parse_members.c */
void parse_fields(Parser *p);
void parse_methods(Parser *p);

/* parse_attributes.c. Reads a table of attributes into `found`, and checks those that stand on their own. */
void parse_attributes(Parser *p, Reader *reader, AttributePlace place, AttributeSet *found);
void parse_class_attributes(Parser *p);
/* Calls `visit` with the type of each annotation in a RuntimeVisibleAnnotations attribute. */
void parse_annotation_types(const Parser *p, Bytes attribute, void (*visit)(const Symbol *type, void *context),
                            void *context);

/* access_flags.c */
void check_class_access(Parser *p, uint16_t access);
void check_field_access(Parser *p, uint16_t access);
void check_method_access(Parser *p, uint16_t access, const Symbol *name);
#endif
