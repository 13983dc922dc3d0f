/* The inside of a <task> in the XML log: the tree of calls with their verdicts, guards, and eliminated allocations. */
#ifndef KILN_XML_TASK_H
#define KILN_XML_TASK_H
#include "jit/inspect/loaded.h"
#include "vm/events/text.h"

void xml_add_attribute(Text *xml, const char *name, const char *value);

typedef VEC(Event) Eliminations;
/* `code` and `c` are NULL for tier 2, which inlines nothing. The eliminations may be of other compilations too. */
void xml_add_task_body(Text *xml, CompileId compile, const Code *code, const Compilation *c, Eliminations eliminations);
#endif
