/* A run's events, in one form for every VM. */
#include "tools/warmup/results/results.h"

#define AS_LANE_NAME(name, text) [LANE_##name] = text,
const char *const lane_names[LANE_COUNT] = {FOR_EACH_LANE(AS_LANE_NAME)};

Timeline timeline_new(void)
{
    return (Timeline){g_array_new(false, false, sizeof(Event)), g_string_chunk_new(1 << 16)};
}

void timeline_free(Timeline *timeline)
{
    g_array_unref(timeline->events);
    g_string_chunk_free(timeline->texts);
}

void timeline_add(Timeline *timeline, int64_t start_ns, int64_t duration_ns, Lane kind, const char *text)
{
    Event event = {start_ns, duration_ns, kind, g_string_chunk_insert(timeline->texts, text)};
    g_array_append_val(timeline->events, event);
}

static int by_start(const void *a, const void *b)
{
    int64_t first = ((const Event *)a)->start_ns, second = ((const Event *)b)->start_ns;
    return (first > second) - (first < second);
}

void timeline_write(Timeline *timeline, const char *folder)
{
    g_array_sort(timeline->events, by_start);
    g_autoptr(GString) text = g_string_new("start_ns\tduration_ns\tkind\ttext\n");
    for (guint i = 0; i < timeline->events->len; i++) {
        const Event *event = &g_array_index(timeline->events, Event, i);
        g_autofree char *shown = printable(event->text);
        g_string_append_printf(text, "%" PRId64 "\t%" PRId64 "\t%s\t%s\n", event->start_ns, event->duration_ns,
                               lane_names[event->kind], shown);
    }
    g_autofree char *path = g_build_filename(folder, EVENTS_FILE, NULL);
    file_replace(path, text->str, text->len);
}

Timeline timeline_read(const Run *run)
{
    Timeline timeline = timeline_new();
    g_autofree char *path = run->folder ? g_build_filename(run->folder, EVENTS_FILE, NULL) : NULL;
    if (!path || !run->columns[COLUMN_START] || !g_file_test(path, G_FILE_TEST_EXISTS))
        return timeline;
    g_autofree char *text = text_read(path);
    char *rest = text, *line;
    strsep(&rest, "\n");
    for (size_t number = 2; (line = strsep(&rest, "\n")); number++) {
        if (!*line)
            continue;
        const char *start = strsep(&line, "\t"), *duration = strsep(&line, "\t"), *name = strsep(&line, "\t");
        if (!line)
            die("%s:%zu: expected four cells with tabs between them", path, number);
        Lane kind = LANE_OTHER;
        for (Lane k = 0; k < LANE_COUNT; k++)
            if (g_str_equal(name, lane_names[k]))
                kind = k;
        timeline_add(&timeline, strtoll(start, NULL, 10), strtoll(duration, NULL, 10), kind, line);
    }
    g_array_sort(timeline.events, by_start);
    return timeline;
}
