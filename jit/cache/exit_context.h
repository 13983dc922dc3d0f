/* The exit stub's frame, in 64-bit words from its lowest address. Assembly includes this file too. */
#ifndef KILN_EXIT_CONTEXT_H
#define KILN_EXIT_CONTEXT_H

#define CONTEXT_INTEGERS 0 /* by the CPU's numbering; the stack and frame pointers are the compiled frame's */
#define CONTEXT_VECTORS 32 /* 16 of four words, or 32 of two */
#define CONTEXT_WORDS 96   /* the stub's frame record follows */
#endif
