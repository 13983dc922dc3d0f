#include "runtime/snapshot/jdk_code.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "jit/cache/loader.h"
#include "jit/policy/compiler.h"
#include "jit/policy/tiers.h"
#include "jit/replay/replay.h"
#include "vm/events/names.h"
#include "vm/flags/flags.h"
#include "vm/interp/call.h"
#include "vm/link/loader.h"
#include "vm/store/environment.h"
#include "vm/store/store.h"

enum {
    LEAST_HEAT = 1000,         /* with less, the profile would lack branches that programs often take */
    LEAST_BYTECODE_BYTES = 36, /* a shorter method gains less than it costs to call compiled code from tier 2 */
};

static int (*usual_next_tier)(const TierQuestion *question);

static int next_tier_without_gcc(const TierQuestion *question)
{
    return question->may_stitch ? MIN(usual_next_tier(question), 2) : question->tier;
}

void jdk_code_begin(void)
{
    if (!flags.UseCompiler || !store_is_training() || !flags.ProgramName || strcmp(flags.ProgramName, "jdk") != 0)
        exit_with_error("-XX:MakeJdkCode needs a compiler, -XX:AOTCacheOutput=FILE and -XX:ProgramName=jdk");
    usual_next_tier = tier_policy.next_tier;
    tier_policy.next_tier = next_tier_without_gcc;
}

/* The store's keys change with every build of kiln. These files outlast that, so a rebuild seldom needs GCC. */
static const char *kept_path(Arena *arena, const Job *job)
{
    Hash name = hash_extend(environment_cpu_hash(), &job->code_key, sizeof job->code_key);
    return arena_printf(arena, "%s/%016" PRIx64 "%016" PRIx64, flags.MakeJdkCode, name.high, name.low);
}

static bool take_kept(Thread *t, const Job *job)
{
    SCOPED_ARENA(arena);
    FILE *file = fopen(kept_path(&arena, job), "rbe");
    if (!file)
        return false;
    struct stat status;
    size_t size_bytes = fstat(fileno(file), &status) == 0 ? (size_t)status.st_size : 0;
    Hash *checksum = arena_alloc(&arena, size_bytes);
    bool is_sound = size_bytes > sizeof *checksum && fread(checksum, size_bytes, 1, file) == 1 &&
                    hash_equal(*checksum, hash_of_bytes(checksum + 1, size_bytes - sizeof *checksum));
    fclose(file);
    if (is_sound) {
        Method *method = job->compilation.method;
        store_put(STORE_CODE, job->code_key, method_label(&arena, method), checksum + 1, size_bytes - sizeof *checksum);
        replay_note_compiled(t, method, job->record, false);
    }
    return is_sound;
}

/* A file that is missing or cut short costs the next build only time. */
static void keep(const Job *job)
{
    SCOPED_ARENA(arena);
    StoreEntry entry = store_peek(STORE_CODE, job->code_key);
    FILE *file = entry.bytes ? fopen(kept_path(&arena, job), "wbe") : NULL;
    if (file) {
        Hash checksum = hash_of_bytes(entry.bytes, entry.size_bytes);
        fwrite(&checksum, sizeof checksum, 1, file);
        fwrite(entry.bytes, entry.size_bytes, 1, file);
        fclose(file);
    }
    free(entry.bytes);
}

static void close_job(Thread *t, Job *job)
{
    vm_mutex_lock(t, &jit_lock);
    job_close(job);
    vm_mutex_unlock(&jit_lock);
}

/* GCC's options hold for a whole batch. */
static void compile(Thread *t, Job *jobs, uint32_t count)
{
    static Worker *worker;
    for (Effort effort = EFFORT_QUICK; effort <= EFFORT_LOOPS; effort++) {
        Job *batch[BATCH_METHODS];
        uint32_t batch_count = 0;
        for (Job *job = jobs; job < jobs + count; job++)
            if (job->effort == effort)
                batch[batch_count++] = job;
        if (batch_count)
            compiler_run(t, worker = worker ? worker : worker_new(), batch, batch_count);
    }
    store_flush();
    for (Job *job = jobs; job < jobs + count; job++) {
        keep(job);
        close_job(t, job);
    }
}

/* False if the code would guess the classes that a program passes to it, or hold a value of this run. */
static bool prepare(Thread *t, Job *job, Method *method)
{
    vm_mutex_lock(t, &jit_lock);
    job_open(job, method, STANDARD_ENTRY, 4, GRADE_NORMAL);
    vm_mutex_unlock(&jit_lock);
    job->is_only_stored = true;
    return job_prepare(t, job, FIT_NEVER) && job->is_cacheable && !(job->record->flags & RECORD_SELECTS_BY_TYPE);
}

static int by_falling_heat(const void *a, const void *b)
{
    uint64_t x = tiers_heat(*(Method *const *)a), y = tiers_heat(*(Method *const *)b);
    return (x < y) - (x > y);
}

static bool is_candidate(const Method *method)
{
    return method->tiers && !method->tiers->is_uncompilable && tiers_heat(method) >= LEAST_HEAT &&
           !(method->owner->flags & CLASS_HIDDEN) && method->name != SYM("<clinit>") &&
           method->bytecode_length >= LEAST_BYTECODE_BYTES;
}

void jdk_code_finish(Thread *t)
{
    SCOPED_ARENA(arena);
    VEC(Method *) methods = {0};
    for (Class *c = boot_loader->defined; c; c = c->next_defined)
        for (Method *method = c->methods; method < c->methods + c->method_count; method++)
            if (is_candidate(method))
                VEC_PUSH(&arena, methods, method);
    if (methods.count)
        qsort(methods.items, methods.count, sizeof(Method *), by_falling_heat);

    Job jobs[BATCH_METHODS];
    uint32_t count = 0, chosen = 0;
    for (uint32_t i = 0; i < methods.count && chosen < flags.JdkCodeMethods; i++) {
        bool is_suitable = prepare(t, &jobs[count], methods.items[i]);
        chosen += is_suitable;
        if (!is_suitable || take_kept(t, &jobs[count])) {
            close_job(t, &jobs[count]);
        } else if (++count == BATCH_METHODS) {
            compile(t, jobs, count);
            count = 0;
        }
    }
    compile(t, jobs, count);
}
