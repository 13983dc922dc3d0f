/* The thread that makes all changes to the user's cache, a batch at a time. It starts with the first change. */
#ifndef KILN_WRITER_H
#define KILN_WRITER_H
#include "vm/store/database.h"
#include "vm/store/settings.h"

typedef enum {
    CHANGE_PUT,
    CHANGE_TOUCH,
    CHANGE_START_OVER, /* a reader has found the file damaged */
} ChangeType;

typedef struct {
    _Atomic uint32_t commits, written, evicted, dropped;
    _Atomic DatabaseResult failure; /* after which it has given up; else DATABASE_OK */
} WriterCounts;
extern WriterCounts writer_counts;

void writer_init(const StoreSettings *settings);
void writer_add(ChangeType type, const Row *row); /* copies the label and the bytes */
void writer_flush(void);
void writer_hurry(void); /* the VM is ending, so another process's lock is worth little waiting */
void writer_close(void);
#endif
