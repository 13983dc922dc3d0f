/* A growing string, and the escapes that keep any name plain text in each format that kiln writes. */
#ifndef KILN_EVENTS_TEXT_H
#define KILN_EVENTS_TEXT_H
#include "vm/base/arena.h"

/* In malloc memory. A zeroed one is empty; any other ends in a NUL. */
typedef struct {
    char *chars;
    size_t length, capacity;
} Text;

/* The result is always well-formed UTF-8 on one line. What a syntax cannot hold at all becomes the six characters
 * \uXXXX: a lone surrogate, and outside JSON a control character. A byte that is no UTF-8 becomes \xXX. */
typedef enum {
    SYNTAX_LINE,
    SYNTAX_JSON, /* between the quotes */
    SYNTAX_XML,  /* in an attribute or an element */
    SYNTAX_DOT,  /* between the quotes of a Graphviz label */
} Syntax;

void text_grow(Text *text, size_t length); /* so that so many more bytes fit */
void text_add_integer(Text *text, int64_t value);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2);
/* `name` is UTF-8, modified (as symbols are) or not. */
void text_add_escaped(Text *text, const char *name, Syntax syntax);
char *escaped(Arena *arena, const char *name, Syntax syntax);
void text_free(Text *text); /* leaves it empty and usable */

/* Returns where the new bytes go. */
static inline char *text_extend(Text *text, size_t length)
{
    if (UNLIKELY(text->length + length >= text->capacity))
        text_grow(text, length);
    char *room = text->chars + text->length;
    text->length += length;
    room[length] = '\0';
    return room;
}

static inline void text_add_bytes(Text *text, const char *bytes, size_t length)
{
    __builtin_memcpy(text_extend(text, length), bytes, length);
}

static inline void text_add(Text *text, const char *string)
{
    text_add_bytes(text, string, __builtin_strlen(string));
}

#define SCOPED_TEXT(name) Text name __attribute__((cleanup(text_free))) = {0}
#endif
