/* `run`, which makes a whole experiment; `job`, which makes a part of one; and `rebench`, which makes one run. */
#include "tools/warmup/commands.h"

#include "tools/warmup/report/report.h"
#include "tools/warmup/run/command_line.h"
#include "tools/warmup/run/job.h"
#include "tools/warmup/run/process.h"
#include "tools/warmup/run/progress.h"

#include <fcntl.h>
#include <math.h>
#include <sys/file.h>

static int exit_status_after_interruption(void)
{
    return 128 + interruption();
}

/* Two at once would disturb each other's times. */
static void claim(const Plan *plan)
{
    g_autofree char *path = g_build_filename(plan->folder, "lock", NULL);
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file >= 0 && flock(file, LOCK_EX | LOCK_NB))
        die("another kiln-warmup is working in %s", plan->folder);
}

/* As the user would type it. */
static const char *short_path(const char *path)
{
    g_autofree char *here = g_get_current_dir();
    return g_str_has_prefix(path, here) && path[strlen(here)] == '/' ? path + strlen(here) + 1 : path;
}

static int conclude(const Plan *plan)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    results_read(runs, plan->folder);
    g_autoptr(GPtrArray) wrong = checksums_compare_runs(runs);
    for (guint i = 0; i < wrong->len; i++)
        run_write_record(wrong->pdata[i]);
    Analysis analysis = analyse(runs, &default_method, NULL);
    terminal_print(&analysis);
    g_autofree char *quoted = g_shell_quote(short_path(plan->folder));
    printf("For the page, figures and tables: kiln-warmup report %s\n", quoted);
    return analysis.failures->len ? EXIT_FAILED_RUNS : 0;
}

int run_command(char **words)
{
    Request request = request_parse(words);
    Plan plan =
        request.resume ? plan_read(request.resume) : plan_open(request.experiment, request.output, request.stem);
    claim(&plan);
    plan_set_runs(&plan, json_whole(request.experiment, "runs"));
    interruptions_catch();
    progress_begin(&plan);
    size_t total = plan_job_count(&plan) * json_array_size(plan.vms), left = progress_runs_left();
    if (left < total)
        note("%s has %zu of its %zu runs already", short_path(plan.folder), total - left, total);
    else
        note("%zu run%s, into %s", total, total == 1 ? "" : "s", short_path(plan.folder));

    if (left && request.parallel)
        jobs_run_with_parallel(&plan, request.parallel);
    else if (left && request.slurm)
        jobs_run_with_slurm(&plan, request.slurm);
    else
        for (size_t job = 0; job < plan_job_count(&plan) && !interruption(); job++)
            job_run(&plan, job);
    progress_clear();
    if ((left = progress_runs_left()) == 0)
        return conclude(&plan);
    note("%zu of %zu runs are done and kept; the same command makes the rest", total - left, total);
    return interruption() ? exit_status_after_interruption() : EXIT_FAILED_RUNS;
}

int job_command(char **words)
{
    if (!words[0] || !words[1] || *words[0] == '-')
        die("usage: kiln-warmup job FOLDER NUMBER...");
    Plan plan = plan_read(words[0]);
    interruptions_catch();
    for (char **word = words + 1; *word && !interruption(); word++) {
        guint64 job;
        if (!g_ascii_string_to_unsigned(*word, 10, 0, plan_job_count(&plan) - 1, &job, NULL))
            die("'%s' is not a job; they go from 0 to %zu", *word, plan_job_count(&plan) - 1);
        job_run(&plan, job);
    }
    return interruption() ? exit_status_after_interruption() : 0;
}

/* ReBench takes a line with "total" time as the end of an iteration, so the other criteria go before it. It has the
 * benchmark's name already, and some words in one would make it think that the run had failed. */
static void print_rebench_log(const Run *run)
{
    static const struct {
        Column column;
        const char *criterion, *unit;
        double scale;
    } criteria[] = {{COLUMN_CPU, "cpu", "ms", 1e-6},
                    {COLUMN_GC, "gc", "ms", 1},
                    {COLUMN_COMPILE, "compile", "ms", 1},
                    {COLUMN_ALLOCATED, "allocated", "bytes", 1},
                    {COLUMN_MINOR_FAULTS, "minor faults", "faults", 1},
                    {COLUMN_MAJOR_FAULTS, "major faults", "faults", 1}};
    for (size_t i = 0; i < run->count; i++) {
        for (size_t c = 0; c < G_N_ELEMENTS(criteria); c++)
            if (!isnan(run->columns[criteria[c].column][i]))
                printf("benchmark: %s: %.15g%s\n", criteria[c].criterion,
                       run->columns[criteria[c].column][i] * criteria[c].scale, criteria[c].unit);
        printf("benchmark: iterations=1 runtime: %.3fus\n", run->columns[COLUMN_WALL][i] / 1e3);
    }
}

static char *temporary;

static void remove_temporary(void)
{
    folder_remove(temporary);
}

int rebench_command(char **words)
{
    Request request = request_parse(words);
    if (request.resume || request.output || request.parallel || request.slurm)
        die("under ReBench, a run is made here and kept by ReBench");
    if (!json_object_get(request.experiment, "vms"))
        json_object_set_new(request.experiment, "vms", json_pack("[{ss}]", "java", "kiln"));
    json_object_update_new(request.experiment, json_pack("{si sb}", "runs", 1, "events", false));
    GError *error = NULL;
    if (!(temporary = g_dir_make_tmp("kiln-warmup-XXXXXX", &error)))
        die("%s", error->message);
    atexit(remove_temporary);
    Plan plan = plan_open(request.experiment, temporary, NULL);
    if (json_array_size(plan.vms) != 1 || json_array_size(plan.benchmarks) != 1)
        die("ReBench takes one benchmark on one VM at a time");
    interruptions_catch();
    job_run(&plan, 0);
    if (interruption())
        return exit_status_after_interruption();
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    results_read(runs, plan.folder);
    if (!run_is_ok(runs->pdata[0]))
        return EXIT_FAILED_RUNS;
    print_rebench_log(runs->pdata[0]);
    return 0;
}
