/* A library that is opened when it is first needed, so that it costs nothing at start-up and may be absent. */
#ifndef KILN_LIBRARY_H
#define KILN_LIBRARY_H
#include <stdbool.h>

typedef struct {
    const char *symbol; /* NULL ends the list */
    void *function;     /* the address of a function pointer */
} Import;

typedef struct {
    const char *soname;
    const Import *imports;
    enum { LIBRARY_UNTRIED, LIBRARY_OPEN, LIBRARY_ABSENT } state;
} Library;

bool library_open(Library *library);
#endif
