#include "tools/log/reader.h"

#include <errno.h>
#include <iconv.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "vm/events/event_table.h"

bool event_is(const json_t *event, const char *kind)
{
    return strcmp(json_string_value(json_object_get(event, "event")) ?: "", kind) == 0;
}

int64_t event_integer(const json_t *event, const char *key)
{
    return json_integer_value(json_object_get(event, key));
}

char *event_text(Arena *arena, const json_t *event, const char *key)
{
    const json_t *string = json_object_get(event, key);
    const char *from = json_string_value(string);
    size_t length = json_string_length(string);
    char *text = arena_alloc(arena, 2 * length + 1), *end = text;
    for (size_t i = 0; i < length; i++)
        end = from[i] ? mempcpy(end, &from[i], 1) : stpcpy(end, "\xc0\x80");
    return text;
}

typedef struct {
    const char *path;
    FILE *file;
    char *recoded; /* what `file` reads, if the log is in UTF-16 */
    size_t line_number;
    bool has_header;
} Reader;

PRINTF_LIKE(2) static bool complain(const Reader *reader, const char *format, ...)
{
    fprintf(stderr, "%s: %s", program_invocation_short_name, reader->path);
    fprintf(stderr, reader->line_number ? ", line %zu: " : ": ", reader->line_number);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    return false;
}

/* Windows PowerShell saves text so. It starts with 0xff or 0xfe, which UTF-8 never has. */
static bool recode_utf16(Reader *reader)
{
    int first = ungetc(getc(reader->file), reader->file);
    if (first != 0xff && first != 0xfe)
        return true;
    VEC(char) wide = {0};
    for (int byte; (byte = getc_unlocked(reader->file)) != EOF;)
        VEC_PUSH(NULL, wide, (char)byte);
    size_t left = wide.count, room = 2 * left;
    char *from = wide.items, *to = reader->recoded = checked_calloc(room + 1, 1);
    iconv_t recoder = iconv_open("UTF-8", "UTF-16");
    bool is_valid = iconv(recoder, &from, &left, &to, &room) != (size_t)-1 || errno == EINVAL; /* cut short */
    iconv_close(recoder);
    free(wide.items);
    fclose(reader->file);
    reader->file = fmemopen(reader->recoded, to - reader->recoded + 1, "r");
    return is_valid || complain(reader, "this is neither UTF-8 nor UTF-16");
}

static bool check_header(Reader *reader, const json_t *event)
{
    if (reader->has_header)
        return !event_is(event, "header") || complain(reader, "a second log begins here; give each its own file");
    SCOPED_ARENA(arena);
    if (!event_is(event, "header") || strcmp(event_text(&arena, event, "format"), EVENT_LOG_FORMAT) != 0)
        return complain(reader, "this is no log of -XX:EventLog, which starts with a header");
    int64_t version = event_integer(event, "version");
    if (version < 1 || version > EVENT_LOG_VERSION)
        return complain(reader, "the log has version %ld, and this kiln knows them up to %d", version,
                        EVENT_LOG_VERSION);
    return reader->has_header = true;
}

/* A crash of the machine can leave NULs at the end of a file. */
static bool is_blank(const char *line, size_t length)
{
    while (length && strchr(" \t\r\n", line[length - 1]))
        length--;
    return !length;
}

static bool read_lines(Reader *reader, EventVisitor *visit, void *context)
{
    static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
    char *line = NULL;
    size_t capacity = 0, broken_line = 0;
    json_error_t error;
    bool ok = true;
    for (ssize_t length; ok && (length = getline(&line, &capacity, reader->file)) >= 0;) {
        reader->line_number++;
        size_t start = strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? strlen(BYTE_ORDER_MARK) : 0;
        if (is_blank(line + start, length - start))
            continue;
        if (broken_line) { /* only the last may be; an editor may have given it a line end */
            reader->line_number = broken_line;
            ok = complain(reader, "this is no JSON: %s", error.text);
            break;
        }
        json_t *event = json_loadb(line + start, strnlen(line, length) - start, JSON_ALLOW_NUL, &error);
        broken_line = event ? 0 : reader->line_number;
        ok = check_header(reader, event);
        if (ok && event)
            visit(event, context);
        json_decref(event);
    }
    free(line);
    if (ok && ferror(reader->file))
        return complain(reader, "%s", strerror(errno));
    if (ok && broken_line)
        complain(reader, "warning: the last line is cut short, and is left out");
    return ok && (reader->has_header || complain(reader, "the file is empty"));
}

bool log_read(const char *path, EventVisitor *visit, void *context)
{
    Reader reader = {.path = path, .file = fopen(strcmp(path, "-") == 0 ? "/dev/stdin" : path, "re")};
    if (!reader.file)
        return complain(&reader, "%s", strerror(errno));
    bool ok = recode_utf16(&reader) && read_lines(&reader, visit, context);
    fclose(reader.file);
    free(reader.recoded);
    return ok;
}
