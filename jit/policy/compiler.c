#include "jit/policy/compiler.h"

#include <string.h>
#include <sys/param.h>

#include "jit/ir/simplify.h"
#include "jit/ir/text.h"
#include "jit/lower/lower.h"
#include "jit/passes/loops/effort.h"
#include "jit/passes/passes.h"
#include "jit/policy/install.h"
#include "jit/policy/queue.h"
#include "jit/policy/sampler.h"
#include "jit/policy/tiers.h"
#include "vm/flags/flags.h"
#include "vm/thread/safepoint.h"

/* A batch shares GCC's fixed cost, but its first method waits for its last. */
enum { BATCH_METHODS = 32, BATCH_INSNS = 4000 };
enum { CORES_PER_WORKER = 4, MAX_DEFAULT_WORKERS = 4 };

typedef struct {
    Request request;
    Arena arena;
    Compilation compilation;
    Lowered lowered;
    Effort effort;
    Code *code;
    Object *mirror; /* a job is on the native stack, so this keeps the method's class loaded */
} Job;

typedef struct {
    Worker *worker;
    LirFunction functions[BATCH_METHODS];
    uint32_t count;
    Effort effort;
    ObjectFile object;
    WorkerResult result;
} WorkerCall;

static bool has_started, has_stopped;
static _Atomic int64_t busy_nanos;

int64_t compiler_busy_nanos(void)
{
    return busy_nanos;
}

uint32_t compiler_count(void)
{
    static uint32_t count;
    if (!count)
        count = flags.CICompilerCount ? flags.CICompilerCount
                                      : MIN(flags.ActiveProcessorCount / CORES_PER_WORKER + 1, MAX_DEFAULT_WORKERS);
    return count;
}

static void stop_compiling(const char *reason)
{
    if (!has_stopped)
        warn_user("%s; the program goes on, but nothing more is compiled", reason);
    has_stopped = true;
    queue_close();
}

/* The graph's constants include those that were folded away, after the class or the target that they led to was used.
 */
static void note_dependencies(const Compilation *c, Code *code)
{
    for (uint32_t i = 0; i < c->graph->constants.capacity; i++) {
        const Node *constant = c->graph->constants.items[i];
        if (constant && (constant->op == IR_CLASS || node_object(constant)))
            exit_tables_keep_class(&code->tables,
                                   constant->op == IR_CLASS ? constant->klass : object_class(node_object(constant)));
    }
    VEC_EACH(field, c->graph->assumed_finals)
        VEC_PUSH(NULL, code->assumptions, (Assumption){.kind = ASSUME_SEALED, .subject = *field});
    VEC_EACH(assumption, c->assumptions) {
        VEC_PUSH(NULL, code->assumptions, *assumption);
        if (assumption->kind == ASSUME_TARGET) {
            exit_tables_keep(&code->tables, assumption->subject);
            exit_tables_keep(&code->tables, assumption->target);
        }
    }
}

/* No safepoint comes between building the graph and lowering it, so the objects in it cannot move. */
static bool prepare(Thread *t, Job *job)
{
    const Request *request = &job->request;
    Compilation *c = &job->compilation;
    *c = (Compilation){
        .arena = &job->arena, .method = request->method, .entry_index = request->entry_index, .tier = request->tier};
    c->collects_profile = c->tier == 3 && flags.TieredStopAtLevel >= 3;
    c->may_speculate = c->tier == 4 && tiers_may_speculate(c->method);
    c->is_hot_spot = c->tier == 4 && (c->method->tiers->is_hot_spot || flags.StressHotSpots);
    /* Only the sampler makes up for a hurry, and only for the standard entry. */
    c->is_hurried =
        request->is_hurried && !c->is_hot_spot && flags.HotSpotSampleInterval && c->entry_index == STANDARD_ENTRY;
    safepoint_poll(t);
    EMIT(compile_start, job->code->id);
    TIMED_STEP("build", c->tier, compilation_build_graph(c));
    passes_run(c->graph, c->tier, method_external_name(c->arena, c->method));
    job->code->final_ir = flags.WhiteBoxAPI ? strdup(graph_text(c->graph)) : NULL;
    job->effort = c->collects_profile ? EFFORT_QUICK : effort_for(c->graph);
    note_dependencies(c, job->code);
    bool is_lowered;
    TIMED_STEP("lower", c->tier, is_lowered = lower(c, &job->lowered, &job->code->tables));
    return is_lowered;
}

static void finish(Thread *t, Job *job, const char *lasting_problem)
{
    vm_mutex_lock(t, &jit_lock);
    if (lasting_problem) {
        EMIT(compile_fail, job->code->id, lasting_problem);
        job->request.method->tiers->is_uncompilable = true;
        code_discard(job->code);
    }
    queue_finish(&job->request);
    vm_mutex_unlock(&jit_lock);
    arena_free(&job->arena);
    job->mirror = NULL;
}

/* Waits for the first method, and adds those of its tier that are waiting already. */
static uint32_t gather(Thread *t, Job *jobs)
{
    uint32_t count = 0;
    for (uint32_t insn_count = 0; count < BATCH_METHODS && insn_count < BATCH_INSNS;) {
        Job *job = &jobs[count];
        vm_mutex_lock(t, &jit_lock);
        bool found = queue_take(t, count ? jobs[0].request.tier : 0, &job->request);
        if (found) {
            job->code = code_new(job->request.method, job->request.entry_index, job->request.tier);
            job->mirror = job->request.method->owner->mirror;
        }
        vm_mutex_unlock(&jit_lock);
        if (!found)
            break;
        int64_t started = monotonic_nanos();
        bool is_prepared = prepare(t, job);
        busy_nanos += monotonic_nanos() - started;
        if (is_prepared)
            insn_count += jobs[count++].lowered.function.insn_count;
        else
            finish(t, job, "a frame state is too large");
    }
    return count;
}

static void call_worker(void *argument)
{
    WorkerCall *call = argument;
    int64_t started = monotonic_nanos();
    call->result = worker_compile(call->worker, call->functions, call->count, call->effort, &call->object);
    busy_nanos += monotonic_nanos() - started;
}

static void compile(Thread *t, Worker *worker, Job **jobs, uint32_t count)
{
    WorkerCall call = {worker, .count = count, .effort = jobs[0]->effort};
    for (uint32_t i = 0; i < count; i++)
        call.functions[i] = jobs[i]->lowered.function;
    if (has_stopped)
        call.result = WORKER_LOST;
    else
        TIMED_STEP("gcc", jobs[0]->request.tier, safepoint_run_safe(t, call_worker, &call));
    if (call.result == WORKER_LOST) {
        vm_mutex_lock(t, &jit_lock);
        stop_compiling(worker_problem(worker));
        vm_mutex_unlock(&jit_lock);
    }
    for (uint32_t i = 0; i < count; i++) {
        Job *job = jobs[i];
        if (call.result == WORKER_REJECTED && count > 1) { /* one by one, to find the culprit */
            compile(t, worker, &job, 1);
            continue;
        }
        const char *problem = call.result == WORKER_DONE
                                  ? code_install(t, job->code, &job->compilation, &job->lowered, &call.object, i)
                                  : worker_problem(worker);
        /* Or a fault of the backend would only make tests slower. */
        if (problem && flags.VerifyIR && call.result != WORKER_LOST)
            fatal("%s was not compiled: %s", method_external_name(&job->arena, job->request.method), problem);
        finish(t, job, problem);
    }
    object_file_free(&call.object);
}

/* GCC's options hold for a whole batch. */
static void compile_by_effort(Thread *t, Worker *worker, Job *jobs, uint32_t count)
{
    for (int effort = EFFORT_LOOPS; effort >= EFFORT_QUICK; effort--) {
        Job *batch[BATCH_METHODS];
        uint32_t batch_count = 0;
        for (uint32_t i = 0; i < count; i++)
            if (jobs[i].effort == (Effort)effort)
                batch[batch_count++] = &jobs[i];
        if (batch_count)
            compile(t, worker, batch, batch_count);
    }
}

static void serve(Thread *t, UNUSED void *argument)
{
    Worker *worker = worker_new();
    Job jobs[BATCH_METHODS] = {0};
    for (;;) {
        compile_by_effort(t, worker, jobs, gather(t, jobs));
        code_reclaim(t, false);
    }
}

bool compiler_start(void)
{
    if (!has_started) {
        has_started = true;
        code_cache_init();
        uint32_t running = 0;
        for (uint32_t i = 0; i < compiler_count(); i++)
            running += thread_start_internal("kiln compiler", serve, NULL);
        if (!running)
            stop_compiling("cannot start a compiler thread");
        else
            sampler_start();
    }
    return !has_stopped;
}
