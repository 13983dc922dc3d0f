/* Requests to compile, and the threads that serve them. Everything here needs jit_lock. */
#ifndef KILN_QUEUE_H
#define KILN_QUEUE_H
#include "jit/policy/code.h"

typedef struct {
    Method *method;
    uint32_t entry_index;
    int tier;
    uint64_t heat; /* the method's, when it was asked for */
    int64_t nanos;
    bool is_hurried; /* many others were waiting when it was taken */
} Request;

/* Does nothing while the queue is closed. Under -Xbatch it waits for the compile, and lets go of the lock meanwhile. */
void queue_request(Thread *t, Method *method, uint32_t entry_index, int tier);

/* Takes the request whose method has been hottest since it was made, with its tier settled. With a `tier`, takes only
 * one of that tier, and returns false if there is none; with 0, waits for any. */
bool queue_take(Thread *t, int tier, Request *request);
bool queue_is_behind(void);
bool queue_is_idle(void); /* a new request would be taken at once */
void queue_finish(const Request *request);

void queue_drop_unloaded(void); /* the world is stopped */

/* Closing drops all requests. */
void queue_close(void);
void queue_reopen(void);
#endif
