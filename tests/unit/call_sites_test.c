/* Direct calls: every site follows its callee's entry, whatever its alignment and while it runs. */
#include "jit/cache/call_sites.h"

#include <criterion/criterion.h>
#include <pthread.h>
#include <sys/mman.h>

#include "tests/scheme/lir_builder.h"
#include "vm/flags/flags.h"

enum { ONE, HUNDRED, CALLER, SITES = 24 };

static _Atomic uintptr_t *const callee = (_Atomic uintptr_t *)METADATA_BASE;
static MachineCode **code;

static uint64_t thousand(void)
{
    return 1000;
}

/* The caller adds up the results. Its arguments differ in length, which moves its calls about. */
static void set_up(void)
{
    flags.CompilerWorker = KILN_BUILD_DIR "/kiln-worker";
    code_cache_init();
    reserve_fixed(METADATA_BASE, 1 << 16, "a callee");
    *callee = (uintptr_t)thousand;
    for (uint64_t result = 1; result <= 100; result *= 100) {
        begin_function();
        EMIT(RETURN, .a = number(LIR_I64, result));
    }
    begin_function();
    LirVar sum = number(LIR_I64, 0), word = hole(LIR_PTR, VARIABLE_LOW_HOLE, METADATA_BASE);
    for (uint64_t i = 0; i < SITES; i++) {
        LirVar argument = number(LIR_I64, i % 3 << (i % 2 * 40));
        sum = VALUE(ADD, I64, .a = sum, .b = VALUE(CALL_ENTRY, I64, LIST(word, argument)));
    }
    EMIT(RETURN, .a = sum);
    code = install_drafts(EFFORT_FULL);
}

TestSuite(call_sites, .init = set_up, .timeout = 60);

static void enter_at(uintptr_t entry)
{
    *callee = entry;
    call_sites_follow(callee);
}

Test(call_sites, are_direct_only_for_compiled_code)
{
    cr_assert_eq(run(code[CALLER], 0, 0, 0), 1000L * SITES);
    enter_at(code[ONE]->entry);
    *callee = 0; /* a site that still went by it would fault */
    cr_assert_eq(run(code[CALLER], 0, 0, 0), SITES);
    enter_at(code[HUNDRED]->entry);
    cr_assert_eq(run(code[CALLER], 0, 0, 0), 100L * SITES);
    enter_at((uintptr_t)thousand);
    *callee = code[ONE]->entry;
    cr_assert_eq(run(code[CALLER], 0, 0, 0), SITES, "the veneer reads the word each time");
}

Test(call_sites, are_linked_on_loading_and_forgotten_on_freeing)
{
    enter_at(code[HUNDRED]->entry);
    MachineCode **again = install_drafts(EFFORT_FULL);
    *callee = 0;
    cr_assert_eq(run(again[CALLER], 0, 0, 0), 100L * SITES);

    const char *freed = (const char *)code[CALLER]->entry;
    size_t size_bytes = code[CALLER]->size_bytes;
    char before[size_bytes];
    memcpy(before, freed, size_bytes);
    code_cache_free(code[CALLER]);
    enter_at(code[ONE]->entry);
    cr_assert_arr_eq(before, freed, size_bytes);
    cr_assert_eq(run(again[CALLER], 0, 0, 0), SITES);
}

static _Atomic bool has_flipped;

static void *flip(UNUSED void *argument)
{
    for (int i = 0; i < 200; i++)
        enter_at(i % 3 == 2 ? (uintptr_t)thousand : code[i % 3]->entry);
    has_flipped = true;
    return NULL;
}

Test(call_sites, change_under_a_running_thread)
{
    pthread_t flipper;
    cr_assert_eq(pthread_create(&flipper, NULL, flip, NULL), 0);
    while (!has_flipped) {
        uint64_t sum = run(code[CALLER], 0, 0, 0);
        CHECK((sum - SITES) % 9 == 0 && sum <= 1000L * SITES); /* each result is 1 more than a multiple of 9 */
    }
    pthread_join(flipper, NULL);
    cr_assert_eq(run(code[CALLER], 0, 0, 0), 100L * SITES);
}
