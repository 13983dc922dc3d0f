/* Tests of passes, with IR text in and out.
 *
 * A case is "=== title", a graph, "--- pass pass ...", and the graph that must result; with no second graph, the first
 * must stay as it is. "tier3" and "tier4" name the pipelines, and "no_guard_hoisting" clears may_hoist_guards. */
#ifndef KILN_IR_CASES_H
#define KILN_IR_CASES_H
#include "jit/ir/text.h"

typedef struct {
    uint32_t passed, failed;
} CaseCounts;

/* Says on stdout what is wrong with each case that fails. A file that is unreadable, or has no case, is one failure. */
CaseCounts ir_cases_run(const char *path, NameResolver *resolve, void *context);

/* -XX:TestIR. The cases may name the classes of the JDK and of the class path. */
_Noreturn void ir_cases_run_and_exit(Thread *t, const char *path);
#endif
