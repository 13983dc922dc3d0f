/* Whether a run computed the right thing. Its record's `check` says how to tell:
 *
 *     a number   every iteration gives it
 *     same       every iteration gives one value, which is the baseline VM's
 *     sequence   iterations may differ, and give the values that they give on the baseline VM
 *     output     as `sequence`, if the baseline VM's runs agree with one another; a main may print the time
 *     none */
#include "tools/warmup/results/results.h"

#define SEQUENCE_PREFIX "sequence "

static bool check_is(const Run *run, const char *check)
{
    return g_str_equal(json_text(run->record, "check"), check);
}

void checksums_check_run(Run *run)
{
    if (!run->count || !run->checksums || check_is(run, "none"))
        return;
    int64_t expected = run->checksums[0];
    bool given = g_ascii_string_to_signed(json_text(run->record, "check"), 10, INT64_MIN, INT64_MAX, &expected, NULL);
    size_t odd = 0;
    while (odd < run->count && run->checksums[odd] == expected)
        odd++;
    if (odd < run->count && (given || check_is(run, "same"))) {
        run_fail(run, STATUS_WRONG_CHECKSUM, "iteration %zu gave %" PRId64 ", not %" PRId64 "%s", odd + 1,
                 run->checksums[odd], expected,
                 given ? "" : "; if iterations may differ, set checksum to sequence or none");
        return;
    }
    g_autofree char *hash =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)run->checksums, run->count * sizeof(int64_t));
    g_autofree char *digest =
        odd == run->count ? g_strdup_printf("%" PRId64, expected) : g_strdup_printf(SEQUENCE_PREFIX "%.16s", hash);
    json_set_text(run->record, "checksum", digest);
}

static const char *digest_of(const Run *run)
{
    return json_text(run->record, "checksum");
}

/* If every run of the baseline has failed, another VM stands in for it. */
static const char *reference_vm(const GPtrArray *runs)
{
    const char *first = NULL;
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = runs->pdata[i];
        const char *vm = json_text(run->record, "vm");
        if (json_is_true(json_object_get(run->record, "baseline")))
            return vm;
        first = first && strcmp(first, vm) < 0 ? first : vm;
    }
    return first;
}

/* That VM's run with its commonest digest, or NULL if there is nothing to go by. */
static const Run *reference_among(const GPtrArray *runs)
{
    g_autoptr(GHashTable) votes = g_hash_table_new(g_str_hash, g_str_equal);
    const char *vm = reference_vm(runs);
    const Run *winner = NULL;
    guint most = 0, voters = 0;
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = runs->pdata[i];
        if (!g_str_equal(json_text(run->record, "vm"), vm))
            continue;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(votes, digest_of(run))) + 1;
        g_hash_table_insert(votes, (char *)digest_of(run), GUINT_TO_POINTER(count));
        voters++;
        if (count > most) {
            most = count;
            winner = run;
        }
    }
    if (!winner || !check_is(winner, "output"))
        return winner;
    bool repeats = voters > 1 || (winner->count > 1 && !g_str_has_prefix(digest_of(winner), SEQUENCE_PREFIX));
    if (most == voters && repeats)
        return winner;
    if (voters > 1)
        note("%s prints something else in each run, so its output is not checked",
             json_text(winner->record, "benchmark"));
    return NULL;
}

GPtrArray *checksums_compare_runs(GPtrArray *runs)
{
    g_autoptr(GHashTable) benchmarks =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < runs->len; i++) {
        Run *run = runs->pdata[i];
        if (!run_is_ok(run) || !*digest_of(run))
            continue;
        g_autofree char *key =
            g_strconcat(json_text(run->record, "experiment"), json_text(run->record, "benchmark"), NULL);
        if (!g_hash_table_contains(benchmarks, key))
            g_hash_table_insert(benchmarks, g_strdup(key), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(benchmarks, key), run);
    }

    GPtrArray *wrong = g_ptr_array_new(), *peers;
    GHashTableIter each;
    g_hash_table_iter_init(&each, benchmarks);
    while (g_hash_table_iter_next(&each, NULL, (void **)&peers)) {
        const Run *reference = reference_among(peers);
        for (guint i = 0; reference && i < peers->len; i++) {
            Run *run = peers->pdata[i];
            if (g_str_equal(digest_of(run), digest_of(reference)))
                continue;
            run_fail(run, STATUS_WRONG_CHECKSUM, "it gave %s, and %s gave %s; if runs may differ, set checksum to none",
                     digest_of(run), json_text(reference->record, "vm"), digest_of(reference));
            g_ptr_array_add(wrong, run);
        }
    }
    return wrong;
}
