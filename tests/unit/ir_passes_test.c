/* Runs the cases in tests/ir (jit/plugin/ir_cases.h), and tries the flags of the pipeline. */
#include <glob.h>

#include "tests/unit/ir_world.h"

#include "jit/passes/passes.h"
#include "jit/plugin/ir_cases.h"
#include "vm/flags/flags.h"

TestSuite(ir_passes, .init = world_init, .timeout = 60);

Test(ir_passes, every_file_of_cases)
{
    glob_t files;
    cr_assert_eq(glob(KILN_SOURCE_DIR "/tests/ir/*.ir", 0, NULL, &files), 0);
    flags.VerifyIR = true;
    for (size_t i = 0; i < files.gl_pathc; i++)
        cr_expect_eq(ir_cases_run(files.gl_pathv[i], world_resolve, NULL).failed, 0, "%s", files.gl_pathv[i]);
    globfree(&files);
}

static const char unused_sum[] = "b0:\n %x = parameter.i32\n %y = add.i32 %x %x\n return %x";

Test(ir_passes, disabled_passes_do_not_run)
{
    SCOPED_ARENA(arena);
    Graph *graph = world_parse(&arena, unused_sum, "input");
    flags.DisablePasses = "hoist,dead";
    passes_run(graph, 4, "test");
    cr_assert(strstr(graph_text(graph), "add"));
    flags.DisablePasses = "hoist";
    passes_check_flags();
    passes_run(graph, 4, "test");
    cr_assert_null(strstr(graph_text(graph), "add"));
}

Test(ir_passes, unknown_pass_is_refused, .exit_code = 1)
{
    flags.PrintIR = "build,escap";
    passes_check_flags();
}
