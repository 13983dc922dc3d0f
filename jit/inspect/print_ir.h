/* -XX:PrintIR: the forms that a method takes on its way to machine code. */
#ifndef KILN_PRINT_IR_H
#define KILN_PRINT_IR_H
#include "vm/events/events.h"

void print_ir_init(void);
/* For the forms that are no graphs. `lines` are escaped already. */
bool print_ir_wants(const char *form, const Method *method);
void print_ir_text(CompileId compile, const char *form, const char *lines);
#endif
