/* Where the compiler shows its work to the instruments of docs/instruments.md. With those off, each costs a test. */
#ifndef KILN_INSPECT_H
#define KILN_INSPECT_H
#include "jit/ir/ir.h"

void inspect_init(void); /* after events_init, with or without a compiler */
/* Exits with a message if -XX:PrintIR names a step that does not exist. */
void inspect_check_pass_names(const char *const *names, uint32_t count);

/* The graph of the current compilation (vm/events/events.h). The step is a pass, or "build". */
typedef enum { BEFORE_STEP, AFTER_STEP } Moment;
void inspect_graph(const Graph *graph, Moment moment, const char *step);
#endif
