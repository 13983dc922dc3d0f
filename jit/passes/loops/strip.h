/* What the files of the strip pass share. */
#ifndef KILN_STRIP_H
#define KILN_STRIP_H
#include "jit/passes/loops/induction.h"

/* A loop with no poll goes round at most this many times. */
enum { MAX_UNPOLLED_TRIPS = 1 << 16 };

/* widen.c. These take a counted loop with no poll. */
Node *wide_phi(Preheader *p, Node *first, Node *stride); /* an i64 recurrence in the header */
void widen_indices(Preheader *p);

/* vector_shape.c */
bool loop_has_vector_shape(const Loop *loop);
void loop_open_to_vectors(Graph *graph, const Loop *loop); /* which has that shape */
#endif
