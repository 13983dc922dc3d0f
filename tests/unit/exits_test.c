/* Exits: their operands wherever GCC puts them, and the registers that a resumed frame finds. */
#include <criterion/criterion.h>
#include <sys/mman.h>

#include "jit/backend/object_file.h"
#include "jit/cache/exit_table.h"
#include "tests/scheme/lir_builder.h"
#include "vm/flags/flags.h"

static uint64_t seen[200];
static uint32_t wanted_operands, seen_number, exits_taken;

static uint64_t leave_frame(void)
{
    return 77;
}

static void clobber_vector_registers(void)
{
    static char large[4096];
    for (volatile size_t size_bytes = 64; size_bytes < sizeof large / 2; size_bytes *= 2)
        memmove(large, large + 1, size_bytes);
}

/* Odd exits resume. */
static uintptr_t note_exit(Thread *t, const ExitContext *context)
{
    CHECK(t == &test_thread && (uintptr_t)__builtin_frame_address(0) % 16 == 0);
    uintptr_t pc = exit_stub_frame(context)->return_address;
    const ExitRecord *record = exit_at(code_cache_find(pc), pc);
    for (uint32_t i = 0; i < wanted_operands; i++)
        seen[i] = exit_operand(context, record, i);
    seen_number = exit_number(record);
    exits_taken++;
    clobber_vector_registers();
    return seen_number % 2 ? 0 : (uintptr_t)leave_frame;
}

static void set_up(void)
{
    flags.CompilerWorker = KILN_BUILD_DIR "/kiln-worker";
    code_cache_init();
    exit_set_handler(note_exit);
}

TestSuite(exits, .init = set_up, .timeout = 120);

static uint64_t nothing(void)
{
    return 0;
}

static uint64_t inputs[COUNT_OF(seen)];
static const LirType types[] = {LIR_I32, LIR_F64, LIR_I64, LIR_F32, LIR_PTR};
static const Kind kinds[] = {KIND_INT, KIND_DOUBLE, KIND_LONG, KIND_FLOAT, KIND_REF};

static void draft_exit_of_inputs(LirOp op, uint32_t count)
{
    begin_function();
    LirVar operands[COUNT_OF(seen)], base = parameter(LIR_PTR, 0);
    for (uint32_t i = 0; i < count; i++)
        operands[i] = EMIT(LOAD, .result = local(types[i % 5]), .kind = kinds[i % 5], .a = base, .offset = 8 * (int)i);
    if (op == LIR_POLL)
        EMIT(CALL, .a = hole(LIR_PTR, VARIABLE_WIDE_HOLE, (uintptr_t)nothing));
    add_insn((LirInsn){.op = op, .target = op == LIR_EXIT ? 2 : 3, LIST_OF(operands, count)});
    if (op == LIR_EXIT)
        return;
    for (uint32_t i = 0; i < count; i++)
        EMIT(STORE, .a = parameter(LIR_PTR, 1), .offset = 8 * (int)i, .kind = kinds[i % 5], .c = operands[i]);
    EMIT(RETURN, .a = number(LIR_I64, 5));
}

Test(exits, any_number_of_operands_is_read_and_survives)
{
    static const uint32_t counts[] = {0, 1, 12, 28, 29, 30, 31, 32, COUNT_OF(seen)};
    static const LirOp ops[] = {LIR_EXIT, LIR_EXIT_RESUMABLE, LIR_POLL};
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        inputs[i] = 0x4000000040000000 + 0x100000003 * i;
    for (size_t i = 0; i < COUNT_OF(counts) * 3; i++)
        draft_exit_of_inputs(ops[i % 3], counts[i / 3]);
    test_thread.poll = POLL_SAFEPOINT;
    for (Effort effort = EFFORT_QUICK; effort <= EFFORT_LOOPS; effort++) {
        MachineCode **code = install_drafts(effort);
        for (size_t i = 0; i < drafts.count; i++) {
            uint64_t outputs[COUNT_OF(seen)];
            wanted_operands = counts[i / 3];
            exits_taken = 0;
            cr_assert_eq(run(code[i], (uintptr_t)inputs, (uintptr_t)outputs, 0), i % 3 ? 5 : 77);
            cr_assert_eq(exits_taken, 1);
            for (uint32_t k = 0; k < wanted_operands; k++) {
                size_t size_bytes = k % 5 == 0 || k % 5 == 3 ? 4 : 8;
                if (memcmp(&seen[k], &inputs[k], size_bytes) || (i % 3 && memcmp(&outputs[k], &inputs[k], size_bytes)))
                    cr_assert_fail("operand %u of function %zu at effort %d", k, i, effort);
            }
        }
    }
}

Test(exits, operands_of_every_shape)
{
    /* The last word of a mapping shows a read that is too wide. */
    char *low = mmap((void *)METADATA_BASE, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cr_assert_eq(low, (char *)METADATA_BASE);
    *(int32_t *)(low + 4092) = 1234;
    begin_function();
    LirVar near = hole(LIR_PTR, VARIABLE_LOW_HOLE, METADATA_BASE), index = parameter(LIR_I64, 1);
    LirVar operands[] = {
        number(LIR_I64, 0x8000000000000001),
        VALUE(MOVE, I64, .a = number(LIR_I64, 0xfedcba9876543210)),
        VALUE(NEG, F64, .a = number(LIR_F64, double_bits(2.5))),
        near,
        VALUE(ADD, PTR, .a = near, .b = number(LIR_I64, -8UL)),
        hole(LIR_PTR, VARIABLE_WIDE_HOLE, 0x123456789abc),
        variable(LIR_PTR, VARIABLE_THREAD, 0),
        VALUE(NEG, I32, .a = number(LIR_I32, 9)),
        VALUE(LOAD, I32, .a = near, .offset = 4092, .kind = KIND_INT),
        VALUE(LOAD, I32, .a = near, .b = index, .scale = 4, .kind = KIND_INT),
        VALUE(LOAD, I32, .a = parameter(LIR_PTR, 0), .b = index, .scale = 2, .offset = 2046, .kind = KIND_INT),
        VALUE(LOAD, I32, .a = number(LIR_PTR, METADATA_BASE + 4092), .kind = KIND_INT),
    };
    const uint64_t wanted[] = {0x8000000000000001,
                               0xfedcba9876543210,
                               double_bits(-2.5),
                               METADATA_BASE,
                               METADATA_BASE - 8,
                               0x123456789abc,
                               (uintptr_t)&test_thread,
                               -9U,
                               1234,
                               1234,
                               1234,
                               1234};
    wanted_operands = COUNT_OF(operands);
    EMIT(EXIT, .target = 40, LIST_OF(operands, wanted_operands));
    for (Effort effort = EFFORT_QUICK; effort <= EFFORT_LOOPS; effort++) {
        cr_assert_eq(run(install_drafts(effort)[0], METADATA_BASE, 1023, 0), 77);
        cr_assert_eq(seen_number, 40);
        for (uint32_t i = 0; i < wanted_operands; i++)
            cr_assert_eq(i < 7 ? seen[i] : (uint32_t)seen[i], wanted[i], "operand %u at effort %d", i, effort);
    }
}

Test(exits, operands_from_more_objects_than_there_are_registers)
{
    begin_function();
    LirVar operands[28], table = parameter(LIR_PTR, 0);
    const uint64_t *pointers[COUNT_OF(operands)];
    wanted_operands = COUNT_OF(operands);
    for (uint32_t i = 0; i < wanted_operands; i++) {
        inputs[i] = 1000 + i;
        pointers[i] = &inputs[i];
        LirVar object = VALUE(LOAD, PTR, .a = table, .offset = 8 * (int)i, .kind = KIND_REF, .alias = 1);
        operands[i] = VALUE(LOAD, I64, .a = object, .kind = KIND_LONG, .alias = 2);
    }
    EMIT(EXIT, .target = 2, LIST_OF(operands, wanted_operands));
    for (Effort effort = EFFORT_QUICK; effort <= EFFORT_LOOPS; effort++) {
        memset(seen, 0, sizeof seen);
        run(install_drafts(effort)[0], (uintptr_t)pointers, 0, 0);
        cr_assert_arr_eq(seen, inputs, sizeof pointers);
    }
}

Test(exits, a_poll_is_taken_only_when_armed)
{
    draft_exit_of_inputs(LIR_POLL, 0);
    cr_assert_eq(run(install_drafts(EFFORT_FULL)[0], 0, 0, 0), 5);
    cr_assert_eq(exits_taken, 0);
}

/* A store before a guard is done, and a load or a division after it is not. */
Test(exits, a_guard_keeps_its_place)
{
    begin_function();
    uint32_t failure = new_label();
    LirVar out = parameter(LIR_PTR, 0), in = parameter(LIR_PTR, 1), divisor = parameter(LIR_I32, 2);
    EMIT(STORE, .a = out, .kind = KIND_INT, .alias = 1, .c = number(LIR_I32, 1));
    guard(in, CONDITION_NE, number(LIR_PTR, 0), failure);
    guard(divisor, CONDITION_NE, number(LIR_I32, 0), failure);
    LirVar dividend = VALUE(LOAD, I32, .a = in, .kind = KIND_INT, .alias = 2);
    EMIT(STORE, .a = out, .kind = KIND_INT, .alias = 1, .c = VALUE(DIV, I32, .a = dividend, .b = divisor));
    EMIT(RETURN, .a = number(LIR_I64, 5));
    EMIT(LABEL, .target = failure);
    EMIT(EXIT, .target = 2);
    for (Effort effort = EFFORT_QUICK; effort <= EFFORT_LOOPS; effort++) {
        const MachineCode *code = install_drafts(effort)[0];
        int32_t results[3] = {0}, twelve = 12;
        cr_assert_eq(run(code, (uintptr_t)&results[0], 0, 3), 77);
        cr_assert_eq(run(code, (uintptr_t)&results[1], (uintptr_t)&twelve, 0), 77);
        cr_assert_eq(run(code, (uintptr_t)&results[2], (uintptr_t)&twelve, 3), 5);
        cr_assert(results[0] == 1 && results[1] == 1 && results[2] == 4);
    }
}

static bool parses(const char *operands)
{
    char section[sizeof(ExitHeader) + 64] = {0};
    memcpy(section + sizeof(ExitHeader), operands, strlen(operands) + 1);
    size_t table_bytes;
    void *table = exit_table_parse(section, sizeof(ExitHeader) + strlen(operands) + 1, &table_bytes);
    void *linked = table ? exit_table_link(table, table_bytes, (Holes){(uint64_t[]){8}, 1}) : NULL;
    bool is_valid = linked != NULL;
    free(linked);
    free(table);
    return is_valid;
}

Test(exits, text_that_is_not_understood_is_refused)
{
    cr_assert(parses("k-1/kh0/"));
    const char *const malformed[] = {"k1", "kh1/", "z1/", "l/", "l.LC0(%rip)/", "l%st/", "a2:/", "l"};
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        cr_assert_not(parses(malformed[i]), "%s", malformed[i]);
}
