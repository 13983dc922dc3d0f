#include "jit/replay/precompile.h"

#include "jit/policy/compiler.h"
#include "jit/policy/tiers.h"
#include "jit/replay/replay.h"
#include "vm/code/work.h"
#include "vm/exception/exception.h"
#include "vm/interp/call.h"
#include "vm/link/loader.h"

/* In instructions, for each call into or out of the code. Those go through adapters, and tier 2 inlines many. */
enum { LEAST_WORK_PER_CALL = 40 };

/* The variants that the instructions will have; NULL if one that is likely to run cannot be resolved now. */
static uint8_t *foresee_variants(Thread *t, Arena *arena, Method *method)
{
    const RegisterCode *code = method->code;
    uint8_t *variants = ARENA_NEW(arena, uint8_t, code->insn_count);
    bool leads_to_throw = false;
    for (uint32_t i = code->insn_count; i-- > 0;) {
        const InsnInfo *info = &code->info[i];
        leads_to_throw |= info->op == RC_THROW;
        variants[i] = info->variant;
        if (insn_has(code, i, RC_RESOLVES)) {
            variants[i] = leads_to_throw ? VARIANT_UNRESOLVED : (uint8_t)insn_resolve_ahead(t, method, i);
            if (variants[i] == VARIANT_UNRESOLVED && !leads_to_throw)
                return NULL;
        }
        leads_to_throw &= !info->starts_block;
    }
    return variants;
}

static bool has_loop(const RegisterCode *code)
{
    for (uint32_t i = 0; i < code->insn_count; i++)
        if (code->info[i].op == RC_LOOP)
            return true;
    return false;
}

/* Tier 2 knows the receivers of such a call, and precompiled code does not. */
static bool dispatches_in_inner_loop(const RegisterCode *code, const uint8_t *variants)
{
    uint32_t header = 0;
    bool dispatches = false;
    for (uint32_t i = 0; i < code->insn_count; i++) {
        RegisterOp op = code->info[i].op;
        if (op == RC_LOOP) {
            header = i;
            dispatches = false;
        }
        dispatches |= op == RC_CALL && variants[i] >= VARIANT_VIRTUAL && variants[i] < VARIANT_APPENDIX;
        if (dispatches && header && (op == RC_GOTO || op == RC_IF) && insn_edge_target(code, i, 0) == header)
            return true;
    }
    return false;
}

/* One that has no loop gains only if it is long or recursive, and calls nothing else. */
static bool computes_by_itself(const Method *method, const uint8_t *variants)
{
    const ConstantPool *pool = &method->owner->pool;
    bool recurs = false;
    for (uint32_t i = 0; i < method->code->insn_count; i++) {
        const InsnInfo *info = &method->code->info[i];
        if (info->op != RC_CALL || variants[i] == VARIANT_UNRESOLVED || variants[i] == VARIANT_GETTER)
            continue;
        if (pool_member_name(pool, info->pool_index) != method->name ||
            pool_member_descriptor(pool, info->pool_index) != method->descriptor)
            return false;
        recurs = true;
    }
    return recurs || method->code->insn_count >= LEAST_WORK_PER_CALL;
}

static bool calls_itself(const Method *method)
{
    const RegisterCode *code = method->code;
    for (uint32_t i = 0; i < code->insn_count; i++)
        if (code->info[i].op == RC_CALL && code->info[i].variant != VARIANT_UNRESOLVED &&
            insn_call(&code->insns[i])->method == LOW(method))
            return true;
    return false;
}

bool precompiled_code_would_gain(const Method *method)
{
    uint64_t calls = tiers_activity(method).calls;
    Work work = work_of(method, calls);
    return work.executed >= LEAST_WORK_PER_CALL * (work.calls + (calls_itself(method) ? 0 : (double)calls));
}

static void close_jobs(Thread *t, Job **jobs, uint32_t count)
{
    vm_mutex_lock(t, &jit_lock);
    while (count)
        job_close(jobs[--count]);
    vm_mutex_unlock(&jit_lock);
}

static bool open_job(Thread *t, Job *job, Method *method, Arena *arena)
{
    if (!method->bytecode || method->name == SYM("<clinit>") || method_getter_field(method))
        return false;
    uint8_t *variants = register_code_of(t, method) ? foresee_variants(t, arena, method) : NULL;
    exception_take(t);
    if (!variants || (has_loop(method->code) ? dispatches_in_inner_loop(method->code, variants)
                                             : !computes_by_itself(method, variants)))
        return false;
    vm_mutex_lock(t, &jit_lock);
    bool is_allowed = !tiers_warm_up(method)->is_uncompilable;
    if (is_allowed)
        job_open(job, method, STANDARD_ENTRY, 3, GRADE_NORMAL);
    vm_mutex_unlock(&jit_lock);
    if (is_allowed) {
        job->is_only_stored = job->compilation.only_counts = true;
        job->compilation.view->foreseen = method;
        job->compilation.view->foreseen_variants = variants;
    }
    return is_allowed;
}

static uint32_t compile_batch(Thread *t, Job **batch, uint32_t count)
{
    static Worker *worker;
    worker = worker ?: worker_new();
    if (count)
        compiler_run(t, worker, batch, count);
    uint32_t compiled = 0;
    for (uint32_t i = 0; i < count; i++)
        compiled += batch[i]->is_stored;
    close_jobs(t, batch, count);
    return compiled;
}

uint32_t precompile_class(Thread *t, Class *c)
{
    if (!replay_keeps_records() || !class_link(t, c)) {
        exception_take(t);
        return 0;
    }
    SCOPED_ARENA(arena);
    Job jobs[BATCH_METHODS], *batch[BATCH_METHODS];
    uint32_t count = 0, compiled = 0;
    for (Method *method = c->methods; method < c->methods + c->method_count; method++) {
        Job *job = batch[count] = &jobs[count];
        if (!open_job(t, job, method, &arena))
            continue;
        if (job_prepare(t, job, FIT_NEVER) && job->is_cacheable && !job_take_from_cache(t, job)) {
            count++;
        } else {
            compiled += job->is_stored;
            close_jobs(t, &job, 1);
        }
        if (count == BATCH_METHODS) {
            compiled += compile_batch(t, batch, count);
            count = 0;
        }
    }
    return compiled + compile_batch(t, batch, count);
}
