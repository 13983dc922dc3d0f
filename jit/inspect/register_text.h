/* A method's register code as text, with what its profile says of each instruction. */
#ifndef KILN_REGISTER_TEXT_H
#define KILN_REGISTER_TEXT_H
#include "vm/events/text.h"

void text_add_register_code(Text *text, const Method *method);                          /* which has been translated */
const char *describe_register_insn(Arena *arena, const Method *method, uint32_t index); /* "s2 = add.int s0 1" */

void profile_dump_subscribe(void); /* -XX:PrintProfile and -XX:+PrintMethodData */
#endif
