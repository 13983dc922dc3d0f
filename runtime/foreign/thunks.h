/* Addresses for C to call. Each leads to upcall_entry (arch/CPU/upcall.S) with a context of its own. */
#ifndef KILN_THUNKS_H
#define KILN_THUNKS_H

void *thunk_new(void *context); /* NULL if there is no memory */
void *thunk_free(void *thunk);  /* returns its context */
#endif
