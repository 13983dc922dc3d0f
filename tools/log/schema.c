/* kiln-log schema: docs/events.md, from the table of events. */
#include <stdbool.h>
#include <stdio.h>

#include "tools/log/commands.h"
#include "vm/events/event_table.h"

static const char INTRODUCTION[] =
    "# The event log's schema\n"
    "\n"
    "`kiln-log schema` writes this page from `vm/events/event_table.h`. [instruments.md](instruments.md) says how to\n"
    "make and use a log.\n"
    "\n"
    "This is version %d. A later release may add events and fields without changing the version, so a reader should\n"
    "pass over those that it does not know.\n"
    "\n"
    "A log is UTF-8, with one JSON object to a line, in the order of time. Each has these fields, and those of its "
    "kind.\n"
    "\n"
    "| Field | Type | Meaning |\n"
    "|---|---|---|\n"
    "| `event` | string | the kind, one of the headings below |\n"
    "| `time_nanos` | integer | since the VM started, by the monotonic clock; for an event with a duration, its end |\n"
    "| `thread` | integer | the kernel's id of the thread |\n"
    "\n"
    "| Type | Form |\n"
    "|---|---|\n"
    "| method | a string such as `java.lang.String::charAt(I)C` |\n"
    "| class | a string, as from `Class.getName()` |\n"
    "| origin | `this_run`, `disk_cache` or `snapshot` |\n"
    "\n"
    "Many JSON parsers refuse a lone surrogate, so a name that has one holds the six characters `\\ud800` in its "
    "place.\n"
    "A byte of a path that is no UTF-8 appears as `\\xff`.\n";

static bool has_table;

static void begin_section(const char *name, const char *description)
{
    printf("\n## %s\n\n%s\n", name, description);
    has_table = false;
}

static void row(const char *key, const char *type, const char *meaning)
{
    if (!has_table)
        puts("\n| Field | Type | Meaning |\n|---|---|---|");
    has_table = true;
    printf("| `%s` | %s | %s |\n", key, type, meaning);
}

/* The keys that vm/events/json_log.c writes for each type of field. */
#define ROWS_INT(key, meaning) row(key, "integer", meaning);
#define ROWS_REAL(key, meaning) row(key, "number", meaning);
#define ROWS_BOOL(key, meaning) row(key, "boolean", meaning);
#define ROWS_TEXT(key, meaning) row(key, "string", meaning);
#define ROWS_METHOD(key, meaning) row(key, "method", meaning);
#define ROWS_ORIGIN(key, meaning) row(key, "origin", meaning);
#define ROWS_IDS(key, meaning) row(key, "array", meaning);
#define ROWS_NOTHING(key, meaning)
#define ROWS_CLASS(key, meaning)    \
    row("class", "class", meaning); \
    row("stable_class", "string", "only for a hidden class: a name by its code, which is the same in every run");
#define ROWS_COMPILE(key, meaning)                                                     \
    row("id", "integer", "the compilation's number, as in `-XX:+PrintCompilation`");   \
    row("method", "method", "the method compiled");                                    \
    row("tier", "integer", "2, 3 or 4");                                               \
    row("osr_bci", "integer", "the loop at which on-stack replacement enters; or -1"); \
    row("origin", "origin", "where the machine code came from");

#define AS_ROWS(type, name, meaning) ROWS_##type(#name, meaning)
#define AS_SECTION(name, description, rows) \
    begin_section(#name, description);      \
    rows

int schema_command(void)
{
    printf(INTRODUCTION, EVENT_LOG_VERSION);
    FOR_EACH_EVENT(AS_SECTION, AS_ROWS)
    return STATUS_SAME;
}
