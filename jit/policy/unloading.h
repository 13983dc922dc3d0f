/* The JIT and the collector. Code that is not running keeps nothing alive: it is dropped when one of its objects or
 * classes dies. Profiles forget unloaded classes. The hooks are described in vm/base/hooks.h. */
#ifndef KILN_UNLOADING_H
#define KILN_UNLOADING_H
#include "vm/base/hooks.h"

void code_visit_roots(RootVisitor *visit, void *context);
void code_visit_running_roots(RootVisitor *visit, void *context);
void code_drop_dead(RootVisitor *visit, void *context, bool has_unloaded);

void unloading_note_warm(Method *method); /* it may have a profile from now on; with jit_lock */
#endif
