/* Requests to compile, and the threads that serve them. Everything here needs jit_lock. */
#ifndef KILN_QUEUE_H
#define KILN_QUEUE_H
#include "jit/policy/code.h"
#include "jit/policy/rates.h"
#include "jit/policy/tier_policy.h"

typedef struct {
    Method *method;
    uint32_t entry_index;
    int tier;
    bool is_exact;        /* it goes first, at this very tier, and is never dropped */
    Grade grade;          /* what the sampler wants; for other requests it is settled when they are taken */
    uint32_t replaced_id; /* of the code in use when it was made, or 0 */
    Activity at_first;
    uint64_t measured_steps; /* its calls and iterations when its work was last measured */
    int64_t asked_nanos;     /* when the policy last heard of it */
    Rates rates;
    QueuedQuestion question;
    double urgency;
} Request;

/* The requests that a worker has taken for one run of GCC. */
typedef struct {
    int tier;            /* 0 while there are none */
    uint32_t insn_count; /* of their LIR */
    double value;        /* the sum of their queue_value */
} Gathered;

/* Both do nothing while the queue is closed. The second, and under -Xbatch the first, wait for the compile, and let go
 * of the lock meanwhile. */
void queue_request(Thread *t, Method *method, uint32_t entry_index, int tier);
void queue_request_exactly(Thread *t, Method *method, uint32_t entry_index, int tier);
void queue_request_upgrade(Thread *t, Method *method, uint32_t entry_index, Grade grade, double time_share);

/* Takes the most urgent request, with its tier settled. On the way it drops those that have gone cold, or that other
 * code has answered meanwhile. False if there is none, or none that the batch should wait for. */
bool queue_take(const Gathered *batch, Request *request);
double queue_value(const Request *request);      /* what is lost while it waits, in the policy's units */
void queue_note_optimized(const Compilation *c); /* it may leave little to do for other requests */
bool queue_await(Thread *t, int64_t deadline);   /* until a request waits; false if the deadline comes first */
void queue_finish(const Request *request);

const Request *queue_waiting(uint32_t *count);
uint32_t queue_waiting_per_worker(void);
bool queue_is_behind(void);
bool queue_is_idle(void);           /* a new request would be taken at once */
bool queue_has_room_for_spot(void); /* none is waiting or under way, and their share of the time is not spent */

void queue_drop_unloaded(void); /* the world is stopped */

/* Closing drops all requests. */
void queue_close(void);
void queue_reopen(void);
#endif
