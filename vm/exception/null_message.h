/* Helpful NullPointerException messages (JEP 358), in HotSpot's words. */
#ifndef KILN_NULL_MESSAGE_H
#define KILN_NULL_MESSAGE_H
#include "vm/link/class.h"

/* What failed at `bci`, and what was null. NULL if the instruction there does not throw the exception by itself. */
char *null_message(Arena *arena, const Method *method, int32_t bci);
#endif
