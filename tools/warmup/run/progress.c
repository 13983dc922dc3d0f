/* The time left is the sum over the runs left of what their benchmark has taken on their VM, or else of the mean. */
#include "tools/warmup/run/progress.h"

#include "tools/warmup/results/results.h"

#include <math.h>
#include <unistd.h>

enum { BAR_WIDTH = 20, SECONDS_BETWEEN_LINES = 10, SECONDS_BETWEEN_LOOKS = 2 };

typedef struct {
    size_t left, timed;
    double seconds; /* of those timed */
} Pairing;

static struct {
    const Plan *plan;
    Pairing *pairings, *current; /* for each benchmark, each VM */
    bool *done;                  /* for each job, each VM */
    size_t total, left, left_at_start;
    int64_t began_ns, line_ns, look_ns;
    char *doing, *iterations_path;
    size_t iterations, lines_read, bytes_read;
} bar;

static size_t vm_count(void)
{
    return json_array_size(bar.plan->vms);
}

static Pairing *pairing_of(size_t job, size_t vm)
{
    return &bar.pairings[plan_job_benchmark(bar.plan, job) * vm_count() + vm];
}

static double seconds_since(int64_t ns)
{
    return (monotonic_ns() - ns) / 1e9;
}

static void count_as_done(size_t job, size_t vm)
{
    bar.done[job * vm_count() + vm] = true;
    pairing_of(job, vm)->left--;
    bar.left--;
}

static void find_done_runs(void)
{
    for (size_t i = 0; i < bar.total; i++)
        if (!bar.done[i] && plan_run_is_done(bar.plan, i / vm_count(), i % vm_count()))
            count_as_done(i / vm_count(), i % vm_count());
    bar.look_ns = monotonic_ns();
}

void progress_begin(const Plan *plan)
{
    bar.plan = plan;
    size_t pairings = json_array_size(plan->benchmarks) * vm_count();
    bar.pairings = g_new0(Pairing, pairings);
    for (size_t i = 0; i < pairings; i++)
        bar.pairings[i].left = json_whole(plan->json, "runs");
    bar.left = bar.total = plan_job_count(plan) * vm_count();
    bar.done = g_new0(bool, bar.total);
    find_done_runs();
    bar.left_at_start = bar.left;
    bar.began_ns = monotonic_ns();
}

size_t progress_runs_left(void)
{
    find_done_runs();
    return bar.left;
}

void progress_look_for_runs(void)
{
    if (seconds_since(bar.look_ns) >= SECONDS_BETWEEN_LOOKS)
        find_done_runs();
    progress_draw();
}

void progress_run_started(size_t job, size_t vm, const char *doing, const char *iterations_path)
{
    if (!bar.plan)
        return;
    const json_t *benchmark = json_array_get(bar.plan->benchmarks, plan_job_benchmark(bar.plan, job));
    g_autofree char *text = g_strconcat(doing, json_text(benchmark, "name"), " on ",
                                        json_text(json_array_get(bar.plan->vms, vm), "name"), NULL);
    g_free(bar.doing);
    g_free(bar.iterations_path);
    bar.doing = printable(text);
    bar.iterations_path = g_strdup(iterations_path);
    bar.iterations = json_whole(benchmark, "iterations");
    bar.lines_read = bar.bytes_read = 0;
    bar.current = pairing_of(job, vm);
    progress_draw();
}

void progress_run_ended(size_t job, size_t vm, int64_t elapsed_ns)
{
    if (!bar.plan)
        return;
    count_as_done(job, vm);
    pairing_of(job, vm)->timed++;
    pairing_of(job, vm)->seconds += elapsed_ns / 1e9;
    bar.current = NULL;
}

static double share_of_current_run(void)
{
    FILE *file = bar.current ? fopen(bar.iterations_path, "re") : NULL;
    if (!file)
        return 0;
    fseek(file, bar.bytes_read, SEEK_SET);
    for (int c; (c = getc_unlocked(file)) != EOF; bar.bytes_read++)
        bar.lines_read += c == '\n';
    fclose(file);
    return bar.lines_read ? fmin((bar.lines_read - 1.0) / bar.iterations, 1) : 0;
}

static double seconds_left(double share)
{
    double made = bar.left_at_start - bar.left + share, total = 0;
    if (!made || (made < 0.05 && seconds_since(bar.began_ns) < SECONDS_BETWEEN_LINES))
        return NAN; /* the first iterations are no guide to the rest */
    for (size_t i = 0; i < json_array_size(bar.plan->benchmarks) * vm_count(); i++) {
        const Pairing *pairing = &bar.pairings[i];
        double each = pairing->timed ? pairing->seconds / pairing->timed : seconds_since(bar.began_ns) / made;
        total += each * (pairing->left - (pairing == bar.current ? share : 0));
    }
    return total;
}

void progress_draw(void)
{
    bool on_terminal = isatty(STDERR_FILENO);
    if (!bar.plan || (!on_terminal && bar.line_ns && seconds_since(bar.line_ns) < SECONDS_BETWEEN_LINES))
        return;
    double share = share_of_current_run(), left = seconds_left(share);
    if (!on_terminal && isnan(left))
        return;
    bar.line_ns = monotonic_ns();
    g_autoptr(GString) line = g_string_new("[");
    for (int i = 0; i < BAR_WIDTH; i++)
        g_string_append_c(line, i + 1 <= BAR_WIDTH * (bar.total - bar.left + share) / bar.total ? '#' : '.');
    g_string_append_printf(line, "] %zu/%zu runs", bar.total - bar.left, bar.total);
    long seconds = isnan(left) ? -1 : lround(ceil(left));
    if (seconds >= 0)
        g_string_append_printf(line, ", %ld:%02ld:%02ld left", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if (bar.current)
        g_string_append_printf(line, "  %s", bar.doing);
    /* Wrapping is off while the line is drawn, or a long one could not be drawn over. */
    fprintf(stderr, on_terminal ? "\r\033[?7l%s\033[K\033[?7h" : "%s\n", line->str);
}

void progress_clear(void)
{
    if (bar.plan && isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}
