#include "vm/events/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vm/base/simd.h"

enum { HIGH_SURROGATES = 0xd800, LOW_SURROGATES = 0xdc00, SURROGATE_COUNT = 0x400, MALFORMED = -1 };

void text_grow(Text *text, size_t length)
{
    text->capacity = 2 * (text->length + length) + 64;
    text->chars = checked_realloc(text->chars, text->capacity);
}

/* printf would be most of the event log's cost. */
void text_add_integer(Text *text, int64_t value)
{
    char digits[20], *end = digits + sizeof digits, *start = end;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        *--start = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        *--start = '-';
    text_add_bytes(text, start, end - start);
}

void text_printf(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vsnprintf(text_extend(text, length), length + 1, format, arguments);
    va_end(arguments);
}

void text_free(Text *text)
{
    free(text->chars);
    *text = (Text){0};
}

/* One sequence, which may be a surrogate or the two bytes of a NUL. Moves past it, unless it is MALFORMED. */
static int32_t decode_sequence(const uint8_t **cursor)
{
    static const int32_t least[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = *cursor;
    int more = bytes[0] < 0x80 ? 0 : __builtin_clz(~((uint32_t)bytes[0] << 24)) - 1;
    if (bytes[0] >= 0x80 && (more < 1 || more > 3))
        return MALFORMED;
    int32_t code = more ? bytes[0] & 0x3f >> more : bytes[0];
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return MALFORMED;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    if ((code < least[more] && !(code == 0 && more == 1)) || code > 0x10ffff)
        return MALFORMED;
    *cursor += more + 1;
    return code;
}

static bool is_among(int32_t code, int32_t surrogates)
{
    return code >= surrogates && code < surrogates + SURROGATE_COUNT;
}

static int32_t decode_character(const uint8_t **cursor)
{
    int32_t code = decode_sequence(cursor);
    const uint8_t *after = *cursor;
    int32_t low = is_among(code, HIGH_SURROGATES) ? decode_sequence(&after) : MALFORMED;
    if (!is_among(low, LOW_SURROGATES))
        return code;
    *cursor = after;
    return 0x10000 + (code - HIGH_SURROGATES) * SURROGATE_COUNT + (low - LOW_SURROGATES);
}

static void add_utf8(Text *text, int32_t code)
{
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    char *bytes = text_extend(text, more + 1);
    for (int i = more; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3f));
    bytes[0] = (char)(leads[more] | code);
}

/* Also what some readers take for the end of a line, and what XML forbids. */
static bool is_control(int32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x2028 || code == 0x2029 || code == 0xfffe ||
           code == 0xffff;
}

static const char *const replacements[][128] = {
    [SYNTAX_LINE] = {0},
    [SYNTAX_JSON] = {['"'] = "\\\"", ['\\'] = "\\\\", ['\n'] = "\\n"},
    [SYNTAX_XML] = {['"'] = "&quot;", ['\''] = "&apos;", ['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;"},
    [SYNTAX_DOT] = {['"'] = "\\\"", ['\\'] = "\\\\", ['&'] = "&amp;"},
};

static void add_character(Text *text, const uint8_t **cursor, Syntax syntax)
{
    const char *backslash = replacements[syntax]['\\'] ?: "\\";
    int32_t code = decode_character(cursor);
    if (code == MALFORMED)
        text_printf(text, "%sx%02x", backslash, *(*cursor)++);
    else if (code < 0x80 && replacements[syntax][code])
        text_add(text, replacements[syntax][code]);
    else if (is_control(code))
        text_printf(text, "%su%04x", syntax == SYNTAX_JSON ? "\\" : backslash, code);
    else if (is_among(code, HIGH_SURROGATES) || is_among(code, LOW_SURROGATES)) /* many JSON parsers refuse these */
        text_printf(text, "%su%04x", backslash, code);
    else
        add_utf8(text, code);
}

/* The lanes that add_character must look at: all but printable ASCII, and every key of `replacements`. */
static uint64_t special_lanes(Bytes16 b)
{
    return lane_bits((Bytes16)((b < ' ') | (b > '~') | (b == '"') | (b == '\'') | (b == '\\') | (b == '<') |
                               (b == '>') | (b == '&')));
}

/* Names are most of an event log, hence the vectors. */
static size_t plain_length(const uint8_t *start, const uint8_t *end)
{
    for (const uint8_t *cursor = start;; cursor += sizeof(Bytes16)) {
        Bytes16 bytes = {0};
        if (cursor + sizeof bytes <= end)
            bytes = AT(const Bytes16, cursor);
        else
            memcpy(&bytes, cursor, end - cursor);
        uint64_t special = special_lanes(bytes);
        if (special)
            return cursor - start + first_lane(special);
    }
}

void text_add_escaped(Text *text, const char *name, Syntax syntax)
{
    const uint8_t *cursor = (const uint8_t *)name, *end = cursor + strlen(name);
    for (;; add_character(text, &cursor, syntax)) {
        size_t length = plain_length(cursor, end);
        text_add_bytes(text, (const char *)cursor, length);
        cursor += length;
        if (cursor == end)
            return;
    }
}

char *escaped(Arena *arena, const char *name, Syntax syntax)
{
    SCOPED_TEXT(text);
    text_add_escaped(&text, name, syntax);
    return arena_copy(arena, text.chars, text.length + 1);
}
