/* Times the worker on made-up LIR in the shape of Java methods: loads of references, null, class and range checks that
 * share exits, calls with polls, inline allocation, diamonds and loops. The code is loaded but not run.
 *
 * Usage: compile_speed WORKER EFFORT(0-2) BATCHES FUNCTIONS_PER_BATCH */
#include <stdio.h>
#include <sys/resource.h>

#include "tests/scheme/lir_builder.h"
#include "vm/flags/flags.h"

enum { LIVE = 6, MOST_EXITS = 512 };
enum { NULL_CHECK = 1, CLASS_CHECK = 2 };

typedef struct {
    uint32_t label, count;
    LirVar operands[2 * LIVE];
} Exit;

static LirVar objects[LIVE], ints[LIVE], thread;
static Exit exits[MOST_EXITS];
static uint32_t exit_count, poll_count;
static bool state_has_exit;
static uint8_t checks[1 << 16];

static uint32_t below(uint32_t limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return (uint32_t)(state >> 33) % limit;
}

static Exit frame_state(void)
{
    Exit state = {.count = 3 + below(2 * LIVE - 2)};
    for (uint32_t i = 0; i < state.count; i++)
        state.operands[i] = (i % 2 ? ints : objects)[i / 2];
    return state;
}

static uint32_t failure(void)
{
    if (!state_has_exit && exit_count < MOST_EXITS) {
        exits[exit_count] = frame_state();
        exits[exit_count++].label = new_label();
    }
    state_has_exit = true;
    return exits[exit_count - 1].label;
}

static void poll_after(UNUSED LirVar call)
{
    Exit state = frame_state();
    EMIT(POLL, .target = MOST_EXITS + poll_count++, LIST_OF(state.operands, state.count));
    state_has_exit = false;
}

static LirVar low_hole(LirType type)
{
    return hole(type, VARIABLE_LOW_HOLE, METADATA_BASE + 64 * DRAFT.holes.count);
}

/* The optimiser leaves no check that repeats another. */
static bool is_first_check(LirVar var, uint8_t check)
{
    bool is_first = !(checks[var] & check);
    checks[var] |= check;
    return is_first;
}

static LirVar checked_object(void)
{
    LirVar object = objects[below(LIVE)];
    if (is_first_check(object, NULL_CHECK))
        guard(object, CONDITION_NE, number(LIR_PTR, 0), failure());
    return object;
}

static LirVar load_int(LirVar object, int32_t offset, MemoryOrder order)
{
    return VALUE(LOAD, I32, .a = object, .offset = offset, .kind = KIND_INT, .order = order,
                 .alias = (uint16_t)(offset + 1));
}

static LirVar decoded(LirVar narrow)
{
    return VALUE(MOVE, PTR, .a = VALUE(SHL, I64, .a = VALUE(MOVE, I64, .a = narrow), .b = number(LIR_I32, REF_SHIFT)));
}

static LirVar shifted(LirVar pointer, int count)
{
    return VALUE(USHR, I64, .a = VALUE(MOVE, I64, .a = pointer), .b = number(LIR_I32, (uint64_t)count));
}

static void allocate(void)
{
    uint32_t slow = new_label(), fast = new_label(), done = new_label();
    LirVar object = VALUE(LOAD, PTR, .a = thread, .offset = 8, .kind = KIND_REF, .alias = 100), result = local(LIR_PTR);
    LirVar top = VALUE(ADD, PTR, .a = object, .b = number(LIR_I64, 24)), class = low_hole(LIR_I32);
    LirVar end = VALUE(LOAD, PTR, .a = thread, .offset = 16, .kind = KIND_REF, .alias = 101);
    EMIT(BRANCH, .a = end, .condition = CONDITION_BELOW, .b = top, .target = slow, .other = fast,
         .hint = HINT_UNLIKELY);
    EMIT(LABEL, .target = slow);
    poll_after(EMIT(CALL, .result = result, .a = low_hole(LIR_PTR), LIST(thread, class)));
    EMIT(GOTO, .target = done);
    EMIT(LABEL, .target = fast);
    EMIT(STORE, .a = thread, .offset = 8, .kind = KIND_REF, .alias = 100, .c = top);
    EMIT(STORE, .a = object, .kind = KIND_INT, .alias = 1, .c = class);
    EMIT(MOVE, .result = result, .a = object);
    EMIT(LABEL, .target = done);
    objects[below(LIVE)] = result;
    checks[result] = NULL_CHECK | CLASS_CHECK;
}

static void statements(uint32_t count);

/* A diamond, or a loop. Two values meet at its join. */
static void nested(bool is_loop)
{
    uint32_t head = new_label(), body = new_label(), other = new_label(), done = new_label(), slot = below(LIVE);
    LirVar object = objects[slot] = VALUE(MOVE, PTR, .a = objects[slot]),
           i = ints[slot] = VALUE(MOVE, I32, .a = ints[slot]);
    LirVar objects_before[LIVE], ints_before[LIVE];
    memcpy(objects_before, objects, sizeof objects);
    memcpy(ints_before, ints, sizeof ints);
    EMIT(LABEL, .target = head);
    EMIT(BRANCH, .a = i, .condition = CONDITION_LT, .b = ints[(slot + 1) % LIVE], .target = body,
         .other = is_loop ? done : other, .hint = below(3) ? HINT_NONE : HINT_LIKELY);
    for (int arm = 0; arm < (is_loop ? 1 : 2); arm++) {
        EMIT(LABEL, .target = arm ? other : body);
        state_has_exit = false;
        statements(1 + below(5));
        EMIT(MOVE, .result = object, .a = objects[below(LIVE)]);
        EMIT(ADD, .result = i, .a = is_loop ? i : ints[below(LIVE)], .b = number(LIR_I32, 1));
        EMIT(GOTO, .target = is_loop ? head : done);
        memcpy(objects, objects_before, sizeof objects);
        memcpy(ints, ints_before, sizeof ints);
    }
    EMIT(LABEL, .target = done);
    state_has_exit = false;
}

static void statements(uint32_t count)
{
    for (; count; count--) {
        uint32_t choice = below(100);
        int32_t offset = 8 + 4 * (int32_t)below(12);
        LirVar object = checked_object(), value = ints[below(LIVE)];
        if (choice < 25) {
            objects[below(LIVE)] = decoded(load_int(object, offset, ORDER_ONCE));
        } else if (choice < 40) {
            ints[below(LIVE)] = VALUE(ADD, I32, .a = load_int(object, offset, ORDER_ONCE), .b = value);
        } else if (choice < 52) {
            if (is_first_check(object, CLASS_CHECK))
                guard(load_int(object, 0, ORDER_PLAIN), CONDITION_EQ, low_hole(LIR_I32), failure());
        } else if (choice < 60) {
            guard(value, CONDITION_BELOW, load_int(object, 8, ORDER_PLAIN), failure());
            objects[below(LIVE)] = decoded(VALUE(LOAD, I32, .a = object, .b = VALUE(MOVE, I64, .a = value), .scale = 4,
                                                 .offset = 12, .kind = KIND_INT, .order = ORDER_ONCE, .alias = 99));
        } else if (choice < 67) {
            LirVar field = VALUE(ADD, PTR, .a = object, .b = number(LIR_I64, (uint64_t)offset));
            EMIT(STORE, .a = object, .offset = offset, .kind = KIND_INT, .alias = (uint16_t)(offset + 1),
                 .c = VALUE(MOVE, I32, .a = shifted(objects[below(LIVE)], REF_SHIFT)));
            EMIT(STORE, .a = number(LIR_PTR, CARD_TABLE_BASE), .b = shifted(field, CARD_SHIFT), .scale = 1,
                 .kind = KIND_BYTE, .alias = 98, .c = number(LIR_I32, CARD_DIRTY));
            state_has_exit = false;
        } else if (choice < 84) {
            LirVar method = low_hole(LIR_PTR), entry = VALUE(MOVE, PTR, .a = load_int(method, 200, ORDER_OPAQUE));
            LirVar result = VALUE(CALL, PTR, .a = entry, LIST(method, object, value));
            poll_after(objects[below(LIVE)] = result);
        } else if (choice < 88) {
            allocate();
        } else {
            nested(choice >= 98);
        }
    }
}

static void draft_method(void)
{
    begin_function();
    memset(checks, 0, sizeof checks);
    exit_count = poll_count = 0;
    state_has_exit = false;
    thread = variable(LIR_PTR, VARIABLE_THREAD, 0);
    for (uint32_t i = 0; i < LIVE; i++) {
        objects[i] = i < 3 ? parameter(LIR_PTR, 1 + i) : decoded(load_int(objects[0], 64 + 4 * (int)i, ORDER_ONCE));
        ints[i] = i < 2 ? parameter(LIR_I32, 4 + i) : load_int(objects[0], 96 + 4 * (int)i, ORDER_ONCE);
    }
    for (uint32_t size = 50 + below(below(4) ? 300 : 1450); DRAFT.insns.count < size;)
        statements(1);
    EMIT(RETURN, .a = objects[0]);
    for (uint32_t i = 0; i < exit_count; i++) {
        EMIT(LABEL, .target = exits[i].label);
        EMIT(EXIT, .target = i, LIST_OF(exits[i].operands, exits[i].count));
    }
}

int main(int argc, char **argv)
{
    if (argc != 5)
        exit_with_error("usage: compile_speed WORKER EFFORT(0-2) BATCHES FUNCTIONS_PER_BATCH");
    flags.CompilerWorker = argv[1];
    code_cache_init();
    Worker *worker = worker_new();
    double functions = 0, insns = 0, code_bytes = 0, load_nanos = 0;
    int64_t start = monotonic_nanos();
    for (long batch = strtol(argv[3], NULL, 10); batch > 0; batch--) {
        for (drafts.count = 0; drafts.count < strtol(argv[4], NULL, 10);) {
            draft_method();
            functions++;
            insns += DRAFT.insns.count;
        }
        ObjectFile object;
        if (compile_drafts(worker, (Effort)strtol(argv[2], NULL, 10), &object) != WORKER_DONE)
            exit_with_error("%s", worker_problem(worker));
        int64_t compiled = monotonic_nanos();
        for (uint32_t i = 0; i < drafts.count; i++) {
            MachineCode *code;
            CHECK(load_draft(&object, i, &code) == LOAD_DONE);
            code_bytes += code->size_bytes;
        }
        load_nanos += (double)(monotonic_nanos() - compiled);
        object_file_free(&object);
    }
    double millis = (double)(monotonic_nanos() - start) / 1e6;
    worker_free(worker);
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    printf(
        "per function: %.0f instructions, %.0f bytes, %.2f ms (user %.2f, system %.2f, loading %.3f); worker %ld MB\n",
        insns / functions, code_bytes / functions, millis / functions,
        ((double)usage.ru_utime.tv_sec * 1e3 + (double)usage.ru_utime.tv_usec / 1e3) / functions,
        ((double)usage.ru_stime.tv_sec * 1e3 + (double)usage.ru_stime.tv_usec / 1e3) / functions,
        load_nanos / 1e6 / functions, usage.ru_maxrss >> 10);
    return 0;
}
