/* The process that runs libgccjit, as the VM sees it. One thread uses a Worker at a time. These functions block, and
 * touch neither the heap nor metadata. The process ends when the VM does, however that happens. */
#ifndef KILN_WORKER_H
#define KILN_WORKER_H
#include <errno.h>

#include "jit/backend/lir.h"

#ifndef KILN_ASSEMBLER /* a build for emulation names the cross assembler, which runs at full speed */
#define KILN_ASSEMBLER "as"
#endif

typedef struct Worker Worker;

/* What the worker makes of a batch. */
typedef enum {
    PRODUCT_OBJECT,
    PRODUCT_OBJECT_WITH_LINES, /* the same code; see jit/backend/object_file.h */
    PRODUCT_C_TEXT,            /* what GCC is given, in the likeness of C */
    PRODUCT_VECTOR_REMARKS,    /* why GCC did or did not vectorise each loop; see lir_location_index */
} Product;

static inline bool product_is_object(Product product)
{
    return product == PRODUCT_OBJECT || product == PRODUCT_OBJECT_WITH_LINES;
}

/* GCC knows a LIR instruction by a line and a column, both from 1. libgccjit searches each by a linear list. */
enum { LIR_COLUMNS = 100 };
static inline uint32_t lir_location_index(uint32_t line, uint32_t column)
{
    return (line - 1) * LIR_COLUMNS + column - 1;
}

/* An ELF object in malloc memory. */
typedef struct {
    char *bytes;
    size_t size_bytes;
    struct ObjectIndex *index; /* jit/backend/object_file.h */
} ObjectFile;

void object_file_free(ObjectFile *object); /* the bytes and the index; a zeroed one is fine */

typedef enum {
    WORKER_DONE,
    WORKER_REJECTED, /* GCC refused this batch or crashed on it; the worker lives on */
    WORKER_LOST,     /* it could not start, has no assembler, died, or passed -XX:CompilerTimeout; it is gone */
    WORKER_STARVED,  /* of processes, descriptors or memory; worker_make tries again, and never returns this */
} WorkerResult;

static inline WorkerResult worker_result_of_error(int error)
{
    return error == EMFILE || error == ENFILE || error == EAGAIN || error == ENOMEM ? WORKER_STARVED : WORKER_LOST;
}

Worker *worker_new(void); /* starts no process until the first compile, or the first after it was lost */
void worker_free(Worker *worker);
WorkerResult worker_compile(Worker *worker, const LirFunction *functions, uint32_t count, Effort effort,
                            ObjectFile *object);
/* The same for any product. A text is in `bytes`, with a NUL after it. */
WorkerResult worker_make(Worker *worker, const LirFunction *functions, uint32_t count, Effort effort, Product product,
                         ObjectFile *object);
void workers_keep_lines(void);                    /* at start-up: worker_compile is to give PRODUCT_OBJECT_WITH_LINES */
const char *worker_problem(const Worker *worker); /* why the last compile was not done, in words for the user */
#endif
