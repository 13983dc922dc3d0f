/* Writes LIR by hand, for the programs that exercise the backend with no JVM. It adds to the newest function. */
#ifndef KILN_TEST_LIR_BUILDER_H
#define KILN_TEST_LIR_BUILDER_H
#include <stdlib.h>
#include <string.h>

#include "jit/cache/exit.h"
#include "vm/base/arena.h"

#ifdef __aarch64__
#include "tests/scheme/arch/aarch64/enter.h"
#else
#include "tests/scheme/arch/x86_64/enter.h"
#endif

typedef struct {
    VEC(LirVariable) variables;
    VEC(LirInsn) insns;
    VEC(uint32_t) lists;
    VEC(uint64_t) holes;
    uint32_t label_count;
} Draft;

static Arena draft_arena;
static VEC(Draft) drafts;
#define DRAFT VEC_LAST(drafts)

static inline LirVar variable(LirType type, LirVariableKind kind, uint64_t value)
{
    VEC_PUSH(&draft_arena, DRAFT.variables, (LirVariable){value, type, kind});
    return DRAFT.variables.count - 1;
}

/* Returns its number in the batch. */
static inline uint32_t begin_function(void)
{
    VEC_PUSH(&draft_arena, drafts, (Draft){0});
    variable(LIR_VOID, VARIABLE_LOCAL, 0);
    return drafts.count - 1;
}

static inline LirVar local(LirType type)
{
    return variable(type, VARIABLE_LOCAL, 0);
}

static inline LirVar number(LirType type, uint64_t bits)
{
    return variable(type, VARIABLE_CONSTANT, bits);
}

static inline LirVar hole(LirType type, LirVariableKind kind, uint64_t value)
{
    VEC_PUSH(&draft_arena, DRAFT.holes, value);
    return variable(type, kind, DRAFT.holes.count - 1);
}

static inline uint32_t new_label(void)
{
    return DRAFT.label_count++;
}

static inline LirVar add_insn(LirInsn insn)
{
    VEC_PUSH(&draft_arena, DRAFT.insns, insn);
    return insn.result;
}

/* EMIT(STORE, .a = x, ...) is an instruction; VALUE(ADD, I32, ...) is one with a fresh result, which it returns. */
#define EMIT(name, ...) add_insn((LirInsn){.op = LIR_##name, __VA_ARGS__})
#define VALUE(name, type, ...) EMIT(name, .result = local(LIR_##type), __VA_ARGS__)

static inline uint32_t add_list(const uint32_t *words, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(&draft_arena, DRAFT.lists, words[i]);
    return DRAFT.lists.count - count;
}

#define LIST_OF(words, count) .list = add_list(words, count), .list_count = (count)
#define LIST(...) LIST_OF(((uint32_t[]){__VA_ARGS__}), COUNT_OF(((uint32_t[]){__VA_ARGS__})))

static inline LirVar parameter(LirType type, uint32_t position)
{
    LirVar bits = variable(LIR_I64, VARIABLE_PARAMETER, position);
    if (type == LIR_F32)
        bits = VALUE(MOVE, I32, .a = bits);
    LirOp op = type == LIR_F32 || type == LIR_F64 ? LIR_BITCAST : LIR_MOVE;
    return add_insn((LirInsn){.op = op, .result = local(type), .a = bits});
}

/* Goes on if `a condition b` holds, and otherwise to `failure`. */
static inline void guard(LirVar a, Condition condition, LirVar b, uint32_t failure)
{
    uint32_t next = new_label();
    EMIT(BRANCH, .a = a, .condition = condition, .b = b, .target = next, .other = failure, .hint = HINT_LIKELY);
    EMIT(LABEL, .target = next);
}

static inline WorkerResult compile_drafts(Worker *worker, Effort effort, ObjectFile *object)
{
    LirFunction *functions = ARENA_NEW(&draft_arena, LirFunction, drafts.count);
    for (uint32_t i = 0; i < drafts.count; i++) {
        const Draft *draft = &drafts.items[i];
        functions[i] =
            (LirFunction){draft->variables.count, draft->insns.count,     draft->lists.count, draft->label_count,
                          draft->holes.count,     draft->variables.items, draft->insns.items, draft->lists.items};
    }
    return worker_compile(worker, functions, drafts.count, effort, object);
}

static inline LoadResult load_function(const ObjectFile *object, uint32_t index, const uint64_t *holes,
                                       uint32_t hole_count, MachineCode **loaded)
{
    Image *image = image_extract(object, index);
    LoadResult result = code_cache_load(image, (Holes){holes, hole_count}, loaded);
    free(image);
    return result;
}

static inline LoadResult load_draft(const ObjectFile *object, uint32_t index, MachineCode **loaded)
{
    return load_function(object, index, drafts.items[index].holes.items, drafts.items[index].holes.count, loaded);
}

/* Compiles and loads every draft, or ends the program. */
static inline MachineCode **install_drafts(Effort effort)
{
    Worker *worker = worker_new();
    ObjectFile object;
    if (compile_drafts(worker, effort, &object) != WORKER_DONE)
        fatal("%s", worker_problem(worker));
    MachineCode **loaded = ARENA_NEW(&draft_arena, MachineCode *, drafts.count);
    for (uint32_t i = 0; i < drafts.count; i++)
        if (load_draft(&object, i, &loaded[i]) != LOAD_DONE)
            fatal("function %u does not load", i);
    object_file_free(&object);
    worker_free(worker);
    return loaded;
}

static Thread test_thread;

static inline uint64_t run(const MachineCode *code, uint64_t a, uint64_t b, uint64_t c)
{
    return enter_compiled(a, b, c, 0, code->entry, &test_thread);
}

static inline uint64_t double_bits(double value)
{
    return (Value){.d = value}.bits;
}
#endif
