/* What a plug-in's pass leaves is always checked, so that a fault shows at once and with the pass's name. */
#ifndef KILN_PASS_CHECK_H
#define KILN_PASS_CHECK_H
#include "jit/passes/pass_list.h"

/* Both exit with a message. The second is for a sound graph that will become code, which a test's graph need not. */
void pass_check_structure(const Pass *pass, const Graph *graph, const char *title);
void pass_check_meaning(const Pass *pass, const Graph *graph, const Method *method, bool is_expanded);
#endif
