/* The passes over a built graph, and the pipeline that runs them.
 *
 * Between passes the graph is in reverse postorder with dominators, and no input is a replaced node. */
#ifndef KILN_PASSES_H
#define KILN_PASSES_H
#include "jit/passes/pass_list.h"

/* Runs the passes of tier 3 or 4, honouring -XX:DisablePasses, -XX:PrintIR (where "build" names the graph as it comes)
 * and -XX:VerifyIR. `title` names the compilation in dumps and errors. The graph comes straight from the builder: not
 * yet ordered, and with replacements to apply. */
void passes_run(Graph *graph, int tier, const char *title);

/* One pass, as the pipeline runs it. What a plug-in's pass leaves is always verified. */
void pass_run(const Pass *pass, Graph *graph, int tier, const char *title);
const Pass *pass_running(void); /* on this thread, or NULL; for the crash report */

/* Exits with a message if a flag names a pass that does not exist. */
void passes_check_flags(void);
#endif
