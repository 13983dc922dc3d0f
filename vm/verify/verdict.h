/* A verdict says that a class passed verification, and what that assumed: the classes that the verifier loaded, in
 * order, each with a hash of its own and its supertypes' files and loaders. A verifier is a function of these and the
 * class, so a later run that loads the same names, and finds the same hashes, has done all that can be observed of it.
 */
#ifndef KILN_VERDICT_H
#define KILN_VERDICT_H
#include "vm/link/class.h"

/* What a verification has seen so far. */
typedef struct Witness {
    Arena *arena;
    const Class *subject;
    VEC(const Class *) loaded;
    bool is_unrepeatable;
    struct Witness *outer; /* loading a class may verify others */
} Witness;

void witness_begin(Witness *witness, Arena *arena, const Class *subject);
void witness_end(Witness *witness, bool has_passed); /* saves the verdict */

typedef enum { VERDICT_HOLDS, VERDICT_NONE, VERDICT_THREW } VerdictOutcome;
VerdictOutcome verdict_check(Thread *t, Class *c);
#endif
