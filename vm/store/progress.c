#include "vm/store/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "vm/flags/flags.h"

enum { BAR_WIDTH = 30, REDRAW_MILLIS = 100, PERCENT_PER_LINE = 10 };

static struct Progress {
    int64_t start_nanos, drawn_nanos;
    uint64_t drawn_percent;
} job;

void progress_show(uint64_t done, uint64_t total, const char *unit)
{
    if (!flags.PrintTrainingProgress)
        return;
    int64_t now_nanos = monotonic_nanos();
    bool is_first = !job.start_nanos, is_last = done >= total, is_terminal = isatty(STDERR_FILENO);
    uint64_t percent = is_last ? 100 : done * 100 / total;
    /* A terminal's line is redrawn. A log gets a few lines. */
    bool is_due = is_terminal ? (now_nanos - job.drawn_nanos) / 1000000 >= REDRAW_MILLIS
                              : percent / PERCENT_PER_LINE > job.drawn_percent / PERCENT_PER_LINE;
    if (!is_first && !is_last && !is_due)
        return;
    job = (struct Progress){is_first ? now_nanos : job.start_nanos, now_nanos, percent};

    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '-', BAR_WIDTH);
    memset(bar, '#', percent * BAR_WIDTH / 100);
    fprintf(stderr, "%s[%s] %3" PRIu64 "%%  %" PRIu64 " of %" PRIu64 " %s, %" PRId64 " s%s", is_terminal ? "\r" : "",
            bar, percent, is_last ? total : done, total, unit, (now_nanos - job.start_nanos) / 1000000000,
            is_last || !is_terminal ? "\n" : "");
    if (is_last)
        job = (struct Progress){0};
}
