#include "vm/events/line_log.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "vm/base/helper_thread.h"
#include "vm/events/output.h"

enum { BATCH_BYTES = 64 << 10, DELAY_MICROS = 10000 };

struct LineLog {
    Output *output;
    pthread_mutex_t lock;
    pthread_cond_t has_lines;
    Text pending;
    bool is_closed;
    LineLog *next;
};

static LineLog *all_logs;

/* After a failure nothing more is written, so that the file has no gap. */
static void write_pending(LineLog *log)
{
    if (log->pending.length && !log->is_closed) {
        fwrite(log->pending.chars, 1, log->pending.length, log->output->stream);
        log->is_closed = !output_flush(log->output);
    }
    log->pending.length = 0;
}

void line_log_flush(LineLog *log)
{
    pthread_mutex_lock(&log->lock);
    write_pending(log);
    pthread_mutex_unlock(&log->lock);
}

/* While lines keep coming it only sleeps and writes, so that nobody has to wake it. */
static void *flush_soon(void *argument)
{
    for (LineLog *log = argument;; usleep(DELAY_MICROS)) {
        pthread_mutex_lock(&log->lock);
        if (log->pending.length)
            write_pending(log);
        else
            pthread_cond_wait(&log->has_lines, &log->lock);
        pthread_mutex_unlock(&log->lock);
    }
    return NULL;
}

LineLog *line_log_open(const char *flag, const char *name)
{
    LineLog *log = checked_calloc(1, sizeof *log);
    *log = (LineLog){output_open(flag, name), PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .next = all_logs};
    if (log->output->stream != stdout) /* or stdio would cut a batch at the size of its buffer */
        setvbuf(log->output->stream, NULL, _IONBF, 0);
    if (!helper_thread_start("kiln log", flush_soon, log))
        exit_with_error("-XX:%s: cannot start a thread: %s", flag, strerror(errno));
    return all_logs = log;
}

void line_log_add(LineLog *log, Text *lines)
{
    pthread_mutex_lock(&log->lock);
    if (!log->pending.length)
        pthread_cond_signal(&log->has_lines);
    text_add_bytes(&log->pending, lines->chars, lines->length);
    if (log->pending.length >= BATCH_BYTES)
        write_pending(log);
    pthread_mutex_unlock(&log->lock);
    lines->length = 0;
}

void line_log_close(LineLog *log)
{
    pthread_mutex_lock(&log->lock);
    write_pending(log);
    log->is_closed = true;
    pthread_mutex_unlock(&log->lock);
}

void line_logs_rescue(void)
{
    for (LineLog *log = all_logs; log; log = log->next) {
        if (pthread_mutex_trylock(&log->lock) != 0)
            continue;
        if (!log->is_closed && write(fileno(log->output->stream), log->pending.chars, log->pending.length) >= 0)
            log->pending.length = 0;
        pthread_mutex_unlock(&log->lock);
    }
}
