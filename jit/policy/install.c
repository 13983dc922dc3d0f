#include "jit/policy/install.h"

#include <stdio.h>
#include <unistd.h>

#include "jit/policy/assumptions.h"
#include "jit/policy/queue.h"
#include "jit/policy/sampler.h"
#include "jit/policy/tiers.h"
#include "vm/flags/flags.h"
#include "vm/link/loader.h"

/* perf looks for the names of generated code at this path. */
static void name_for_perf(const Code *code)
{
    static FILE *map;
    SCOPED_ARENA(arena);
    if (!map)
        map = fopen(arena_printf(&arena, "/tmp/perf-%d.map", getpid()), "wxe");
    if (map) {
        fprintf(map, "%lx %x %s [tier %d]\n", code->machine->entry, code->machine->size_bytes,
                method_external_name(&arena, code->method), code->id.tier);
        fflush(map);
    }
}

static void report(const Code *code, const Compilation *c)
{
    EMIT(install, code->id, code->machine->size_bytes);
    VEC_EACH(decision, c->decisions)
        EMIT(inlining, code->id, decision->callee, decision->bci, decision->depth, decision->inlined, decision->reason);
    if (flags.PerfMap)
        name_for_perf(code);
}

static uint32_t count_nodes(const Graph *graph)
{
    uint32_t count = 0;
    FOR_BLOCKS(block, graph)
        FOR_NODES(node, block)
            count++;
    return count;
}

/* Requests are refused until some code dies (code_make_not_entrant). */
static void refuse_while_full(void)
{
    static bool has_warned;
    if (!has_warned)
        warn_user("the code cache is full, so hot methods stay in lower tiers; -XX:ReservedCodeCacheSize is %ldk",
                  flags.ReservedCodeCacheSize >> 10);
    has_warned = true;
    queue_close();
}

const char *code_install(Thread *t, Code *code, const Compilation *c, const Lowered *lowered, const ObjectFile *object,
                         uint32_t index)
{
    LoadResult result = code_cache_load(object, index, lowered->holes, lowered->function.hole_count, &code->machine);
    if (result == LOAD_CACHE_FULL) {
        code_reclaim(t, true);
        result = code_cache_load(object, index, lowered->holes, lowered->function.hole_count, &code->machine);
    }
    if (result == LOAD_BAD_OBJECT)
        return "its object file cannot be loaded";

    vm_mutex_lock(t, &hierarchy_lock);
    vm_mutex_lock(t, &jit_lock);
    if (result == LOAD_CACHE_FULL)
        refuse_while_full();
    if (result == LOAD_DONE && assumptions_hold(code)) {
        code->machine->code = code;
        if (c->tier == 4 && c->entry_index == STANDARD_ENTRY) {
            code->method->tiers->compiled_nodes = count_nodes(c->graph);
            code->method->tiers->has_hurried_code = c->is_hurried;
            code->method->tiers->has_hot_spot_code = c->is_hot_spot;
        }
        assumptions_register(code);
        report(code, c);
        code_make_entrant(code);
        sampler_note_new_code();
    } else {
        EMIT(compile_fail, code->id, result == LOAD_DONE ? "an assumption no longer holds" : "the code cache is full");
        code_discard(code);
    }
    vm_mutex_unlock(&jit_lock);
    vm_mutex_unlock(&hierarchy_lock);
    return NULL;
}
