/* kiln-log trace: a log in the Trace Event Format, which Perfetto opens. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "tools/log/commands.h"
#include "tools/log/reader.h"

/* Tracks that are no threads. Linux gives no thread so high an id. */
enum { COLLECTIONS_TRACK = 1 << 23, SAFEPOINTS_TRACK, FIRST_LANE };
enum { MAX_LANES = 256 };    /* a log that omits installs would need one for every compilation */
enum { ROUNDING_NANOS = 2 }; /* times are fractions of microseconds */

typedef struct {
    const char *destination;
    FILE *out;
    int64_t pid, now_nanos;
    json_t *track_ends;  /* by track: when its last slice ended */
    VEC(json_t *) lanes; /* a track for each compilation under way: its compile_start, or NULL */
} Trace;

/* These take over the reference to each json_t that is not const. */
static void put(const Trace *trace, const char *phase, json_t *name, int64_t track, int64_t nanos, json_t *more)
{
    json_t *entry = json_pack("{ss so sI sI sf}", "ph", phase, "name", name ?: json_string(""), "pid",
                              (json_int_t)trace->pid, "tid", (json_int_t)track, "ts", (double)nanos / 1e3);
    json_object_update_new(entry, more);
    char *text = json_dumps(entry, JSON_COMPACT | JSON_REAL_PRECISION(15)); /* json_dumpf is slower */
    fprintf(trace->out, ",\n%s", text);
    free(text);
    json_decref(entry);
}

static json_t *field(json_t *event, const char *key)
{
    json_t *value = json_object_get(event, key);
    return json_is_string(value) ? json_incref(value) : NULL;
}

static json_t *details(json_t *event)
{
    return json_pack("{so* sO}", "cat", field(event, "event"), "args", event);
}

/* Slices of one track must not overlap. A safepoint may be asked for while the last one goes on. */
static void put_slice(const Trace *trace, json_t *name, json_t *event, int64_t track, const char *track_name,
                      int64_t start_nanos)
{
    char key[24];
    snprintf(key, sizeof key, "%ld", track);
    if (!json_object_get(trace->track_ends, key))
        put(trace, "M", json_string("thread_name"), track, 0, json_pack("{s{ss}}", "args", "name", track_name));
    start_nanos = MIN(MAX(start_nanos, event_integer(trace->track_ends, key)), trace->now_nanos);
    json_object_set_new(trace->track_ends, key, json_integer(trace->now_nanos + ROUNDING_NANOS));
    json_t *more = details(event);
    json_object_set_new(more, "dur", json_real((double)(trace->now_nanos - start_nanos) / 1e3));
    put(trace, "X", name, track, start_nanos, more);
}

static void put_counter(const Trace *trace, const char *name, int64_t nanos, json_t *event, const char *key)
{
    put(trace, "C", json_string(name), trace->pid, nanos,
        json_pack("{s{sI}}", "args", "bytes", (json_int_t)event_integer(event, key)));
}

static void put_instant(const Trace *trace, json_t *event)
{
    json_t *more = details(event);
    bool is_mark = event_is(event, "mark");
    json_object_set_new(more, "s", json_string(is_mark ? "p" : "t"));
    put(trace, "i", field(event, is_mark ? "label" : "event"), event_integer(event, "thread"), trace->now_nanos, more);
}

static void begin_compilation(Trace *trace, json_t *start)
{
    uint32_t lane = 0;
    while (lane < trace->lanes.count && trace->lanes.items[lane])
        lane++;
    if (lane == MAX_LANES)
        return put_instant(trace, start);
    if (lane == trace->lanes.count)
        VEC_PUSH(NULL, trace->lanes, NULL);
    trace->lanes.items[lane] = json_incref(start);
}

static void close_lane(Trace *trace, uint32_t lane, json_t *end)
{
    json_t *start = trace->lanes.items[lane];
    put_slice(trace, field(start, "method"), end, FIRST_LANE + lane, "compilations",
              event_integer(start, "time_nanos"));
    json_decref(start);
    trace->lanes.items[lane] = NULL;
}

/* It may never have begun. */
static void end_compilation(Trace *trace, json_t *end)
{
    for (uint32_t lane = 0; lane < trace->lanes.count; lane++)
        if (trace->lanes.items[lane] && event_integer(trace->lanes.items[lane], "id") == event_integer(end, "id"))
            return close_lane(trace, lane, end);
    put_instant(trace, end);
}

static void put_collection(const Trace *trace, json_t *event)
{
    int64_t start_nanos = trace->now_nanos - event_integer(event, "pause_nanos");
    put_slice(trace, json_string(json_is_true(json_object_get(event, "full")) ? "full collection" : "young collection"),
              event, COLLECTIONS_TRACK, "collections", start_nanos);
    put_counter(trace, "heap used", start_nanos, event, "before_bytes");
    put_counter(trace, "heap used", trace->now_nanos, event, "after_bytes");
    put_counter(trace, "heap committed", trace->now_nanos, event, "committed_bytes");
}

_Noreturn static void fail_to_write(const char *destination, const char *reason)
{
    fprintf(stderr, "kiln-log: cannot write %s: %s\n", destination, reason);
    exit(STATUS_TROUBLE);
}

/* The destination is opened only now, so that swapped arguments lose no log. */
static void begin_trace(Trace *trace, json_t *header)
{
    trace->out = trace->destination ? fopen(trace->destination, "we") : stdout;
    if (!trace->out)
        fail_to_write(trace->destination, strerror(errno));
    trace->pid = event_integer(header, "pid");
    fprintf(trace->out,
            "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n"
            "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%ld,\"args\":{\"name\":\"kiln\"}}",
            trace->pid);
}

static void convert(json_t *event, void *context)
{
    Trace *trace = context;
    if (event_is(event, "header"))
        begin_trace(trace, event);
    trace->now_nanos = event_integer(event, "time_nanos");
    int64_t thread = event_integer(event, "thread");
    int64_t start_nanos = trace->now_nanos - event_integer(event, "duration_nanos");
    if (event_is(event, "compile_start"))
        begin_compilation(trace, event);
    else if (event_is(event, "install") || event_is(event, "compile_fail") || event_is(event, "compile_drop"))
        end_compilation(trace, event);
    else if (event_is(event, "compile_step"))
        put_slice(trace, field(event, "name"), event, thread,
                  event_integer(event, "tier") > 2 ? "compiler" : "application", start_nanos);
    else if (event_is(event, "compile_batch"))
        put_slice(trace, json_string("gcc"), event, thread, "compiler", start_nanos);
    else if (event_is(event, "safepoint"))
        put_slice(trace, field(event, "operation"), event, SAFEPOINTS_TRACK, "safepoints", start_nanos);
    else if (event_is(event, "collection"))
        put_collection(trace, event);
    else if (event_is(event, "code_cache"))
        put_counter(trace, "code cache used", trace->now_nanos, event, "used_bytes");
    else
        put_instant(trace, event);
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* `kiln-log trace *.jsonl` must not cost the second of two logs. */
static bool is_event_log(const char *path)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    char start[256];
    size_t length = fread(start, 1, sizeof start, file);
    fclose(file);
    static const char header[] = "\"event\":\"header\"";
    return memmem(start, length, header, strlen(header)) != NULL;
}

int trace_command(const char *log, const char *destination)
{
    if (destination && is_same_file(log, destination))
        fail_to_write(destination, "it is the log itself");
    if (destination && is_event_log(destination))
        fail_to_write(destination, "it is another event log");
    Trace trace = {.destination = destination && strcmp(destination, "-") != 0 ? destination : NULL,
                   .track_ends = json_object()};
    if (!log_read(log, convert, &trace))
        return STATUS_TROUBLE;
    for (uint32_t lane = 0; lane < trace.lanes.count; lane++)
        if (trace.lanes.items[lane])
            close_lane(&trace, lane, trace.lanes.items[lane]);
    fputs("\n]}\n", trace.out);
    if (trace.destination && (ferror(trace.out) || fclose(trace.out) != 0))
        fail_to_write(destination, strerror(errno));
    return STATUS_SAME;
}
