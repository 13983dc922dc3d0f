#include <criterion/criterion.h>
#include <stdio.h>

#include "tests/scheme/lir_builder.h"
#include "vm/flags/flags.h"

enum { CACHE_BYTES = 64 << 10, SMALL = 0, LARGE = 1, MOST = 1024 };
static ObjectFile object;

/* Both functions return their hole. */
static void set_up(void)
{
    flags.CompilerWorker = KILN_BUILD_DIR "/kiln-worker";
    flags.ReservedCodeCacheSize = CACHE_BYTES;
    code_cache_init();
    for (int stores = 0; stores <= 300; stores += 300) {
        begin_function();
        for (int i = 0; i < stores; i++)
            EMIT(STORE, .a = parameter(LIR_PTR, 0), .kind = KIND_INT, .order = ORDER_OPAQUE, .c = number(LIR_I32, i));
        EMIT(RETURN, .a = hole(LIR_PTR, VARIABLE_LOW_HOLE, 1));
    }
    Worker *worker = worker_new();
    cr_assert_eq(compile_drafts(worker, EFFORT_QUICK, &object), WORKER_DONE, "%s", worker_problem(worker));
    worker_free(worker);
}

TestSuite(code_cache, .init = set_up, .timeout = 60);

static uint32_t fill(uint32_t function, MachineCode *loaded[MOST])
{
    uint32_t count = 0;
    LoadResult result;
    while ((result = load_function(&object, function, (uint64_t[]){count + 1}, 1, &loaded[count])) == LOAD_DONE)
        cr_assert_lt(++count, MOST);
    cr_assert_eq(result, LOAD_CACHE_FULL);
    cr_assert_leq(code_cache_used_bytes(), CACHE_BYTES);
    for (uint32_t i = 0; i < count; i++) {
        int32_t sink;
        cr_assert_eq(run(loaded[i], (uintptr_t)&sink, 0, 0), i + 1);
        cr_assert_eq(code_cache_find(loaded[i]->entry), loaded[i]);
        cr_assert_eq(code_cache_find(loaded[i]->entry + loaded[i]->size_bytes), loaded[i]);
    }
    return count;
}

Test(code_cache, fills_up_and_reuses_what_is_freed)
{
    MachineCode *small[MOST], *large[MOST];
    uint32_t count = fill(SMALL, small);
    cr_assert_eq(code_cache_used_bytes(), CACHE_BYTES);
    for (uint32_t i = 0; i < count; i += 2)
        code_cache_free(small[i]);
    cr_assert_eq(fill(LARGE, large), 0, "the gaps are too small");
    for (uint32_t i = 1; i < count; i += 2)
        code_cache_free(small[i]);
    cr_assert_eq(code_cache_used_bytes(), 0);
    cr_assert_null(code_cache_find(CODE_CACHE_BASE));

    uint32_t large_count = fill(LARGE, large);
    cr_assert_gt(large_count * large[0]->size_bytes, CACHE_BYTES * 0.85, "the gaps have merged");
    while (large_count)
        code_cache_free(large[--large_count]);
    cr_assert_eq(fill(SMALL, small), count);
}

Test(code_cache, refuses_what_it_cannot_link)
{
    MachineCode *loaded;
    cr_assert_eq(load_function(&object, 2, (uint64_t[]){1}, 1, &loaded), LOAD_BAD_OBJECT);
    cr_assert_eq(load_function(&object, SMALL, NULL, 0, &loaded), LOAD_BAD_OBJECT);
    cr_assert_eq(load_function(&object, SMALL, (uint64_t[]){1UL << 40}, 1, &loaded), LOAD_BAD_OBJECT);
    cr_assert_eq(code_cache_used_bytes(), 0);
}

Test(code_cache, is_never_writable_and_executable)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    int views = 0;
    for (char line[512]; fgets(line, sizeof line, maps);)
        if (strstr(line, "kiln-code")) {
            cr_assert(strstr(line, " r-xs ") || strstr(line, " rw-s "), "%s", line);
            views++;
        }
    fclose(maps);
    cr_assert_eq(views, 2);
}
