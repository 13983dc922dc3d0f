/* The exceptions that instructions throw, which some programs catch in their inner loops. */
#ifndef KILN_IMPLICIT_H
#define KILN_IMPLICIT_H
#include "vm/base/base.h"

typedef enum {
    IMPLICIT_NULL_POINTER,
    IMPLICIT_DIVISION,
    IMPLICIT_ARRAY_INDEX,
    IMPLICIT_ARRAY_STORE,
    IMPLICIT_CLASS_CAST,
    IMPLICIT_KIND_COUNT
} ImplicitKind;

/* A copy of the last one of its kind that a thread made, as its constructor left it, and what its message was made of.
 */
typedef struct {
    Object *exception; /* NULL if there is none */
    uint64_t subjects;
} ExceptionModel;
#endif
