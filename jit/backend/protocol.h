/* What the VM and the worker say over their socket, which is the worker's standard input. The VM sends a batch and
 * waits. The answer is an object, or the words for a problem. */
#ifndef KILN_PROTOCOL_H
#define KILN_PROTOCOL_H
#include "jit/backend/worker.h"

typedef struct {
    uint32_t tag; /* the VM's Effort and Product, or the worker's WorkerResult */
    size_t size_bytes;
    char *bytes; /* in malloc memory; a received message has a NUL after them */
} Message;

typedef enum { TRANSFER_DONE, TRANSFER_CLOSED, TRANSFER_TIMED_OUT, TRANSFER_GARBLED } Transfer;

#define NO_DEADLINE INT64_MAX

/* Deadlines are in monotonic_nanos. A closed socket raises no signal. */
Transfer message_send(int socket, const Message *message, int64_t deadline);
Transfer message_receive(int socket, Message *message, int64_t deadline);

typedef struct {
    const LirFunction *functions;
    uint32_t count;
    Effort effort;
    Product product;
} Batch;

Message batch_pack(const Batch *batch);
Batch batch_unpack(Message *message); /* in place: the batch points into the message */
#endif
