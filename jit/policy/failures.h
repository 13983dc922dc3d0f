/* What is learnt when compiled code has guessed wrong, and what is done about it. */
#ifndef KILN_FAILURES_H
#define KILN_FAILURES_H
#include "jit/policy/code.h"

/* A frame of this code is about to be deoptimized because of the guard. May reach a safepoint. */
void failures_note_guard(Thread *t, Code *code, const GuardInfo *guard);

/* These need jit_lock. */
void failures_note_retargeting(const Code *code); /* a call site's new target has made it invalid */
bool failures_allow_speculation(const Method *method);
uint16_t failures_distrusted_reasons(const Method *method); /* as in Compilation */
#endif
