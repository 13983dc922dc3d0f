#include "jit/backend/protocol.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

/* Tells a worker from another program, and from one built with another set of operations. */
#define MAGIC (0x6b6c0000U | LIR_OP_COUNT << 8 | sizeof(LirInsn))

enum { PRODUCT_SHIFT = 8 }; /* in a tag */

typedef struct {
    uint32_t magic, tag;
    uint64_t size_bytes;
} Header;

static bool await(int socket, short event, int64_t deadline)
{
    int64_t millis = (deadline - monotonic_nanos()) / 1000000;
    if (millis < 0)
        return false;
    poll(&(struct pollfd){.fd = socket, .events = event}, 1, millis < INT_MAX ? (int)millis + 1 : INT_MAX);
    return true;
}

static Transfer transfer(int socket, short direction, void *bytes, size_t size_bytes, int64_t deadline)
{
    for (size_t done = 0; done < size_bytes;) {
        char *rest = (char *)bytes + done;
        ssize_t count = direction == POLLOUT ? send(socket, rest, size_bytes - done, MSG_DONTWAIT | MSG_NOSIGNAL)
                                             : recv(socket, rest, size_bytes - done, MSG_DONTWAIT);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || (errno != EAGAIN && errno != EINTR))
            return TRANSFER_CLOSED;
        else if (!await(socket, direction, deadline))
            return TRANSFER_TIMED_OUT;
    }
    return TRANSFER_DONE;
}

Transfer message_send(int socket, const Message *message, int64_t deadline)
{
    Header header = {MAGIC, message->tag, message->size_bytes};
    Transfer result = transfer(socket, POLLOUT, &header, sizeof header, deadline);
    return result == TRANSFER_DONE ? transfer(socket, POLLOUT, message->bytes, message->size_bytes, deadline) : result;
}

Transfer message_receive(int socket, Message *message, int64_t deadline)
{
    Header header;
    Transfer result = transfer(socket, POLLIN, &header, sizeof header, deadline);
    if (result != TRANSFER_DONE)
        return result;
    if (header.magic != MAGIC || header.size_bytes > INT_MAX)
        return TRANSFER_GARBLED;
    char *bytes = checked_calloc(header.size_bytes + 1, 1);
    result = transfer(socket, POLLIN, bytes, header.size_bytes, deadline);
    if (result == TRANSFER_DONE)
        *message = (Message){header.tag, header.size_bytes, bytes};
    else
        free(bytes);
    return result;
}

/* A packed batch is this, then each function's arrays in turn. */
typedef struct {
    uint64_t count;
    LirFunction functions[];
} PackedBatch;

#define FOR_EACH_ARRAY(X) X(variables, variable_count) X(insns, insn_count) X(lists, list_words)
#define ARRAY_BYTES(array, count) (function->count * sizeof *function->array)
#define PADDED_BYTES(array, count) ALIGN_UP(ARRAY_BYTES(array, count), 8)

Message batch_pack(const Batch *batch)
{
    const LirFunction *end = batch->functions + batch->count;
    size_t size_bytes = sizeof(PackedBatch) + batch->count * sizeof(LirFunction);
#define MEASURE(array, count) size_bytes += PADDED_BYTES(array, count);
    for (const LirFunction *function = batch->functions; function < end; function++) {
        FOR_EACH_ARRAY(MEASURE)
    }

    PackedBatch *packed = checked_calloc(size_bytes, 1);
    char *next = (char *)(packed->functions + batch->count);
#define PACK(array, count)                                        \
    if (function->count)                                          \
        memcpy(next, function->array, ARRAY_BYTES(array, count)); \
    next += PADDED_BYTES(array, count);
    for (const LirFunction *function = batch->functions; function < end; function++) {
        packed->functions[packed->count++] = *function;
        FOR_EACH_ARRAY(PACK)
    }
    return (Message){batch->effort | batch->product << PRODUCT_SHIFT, size_bytes, (char *)packed};
}

Batch batch_unpack(Message *message)
{
    PackedBatch *packed = (PackedBatch *)message->bytes;
    LirFunction *end = packed->functions + packed->count;
    const char *next = (const char *)end;
#define UNPACK(array, count)              \
    function->array = (const void *)next; \
    next += PADDED_BYTES(array, count);
    for (LirFunction *function = packed->functions; function < end; function++) {
        FOR_EACH_ARRAY(UNPACK)
    }
    return (Batch){packed->functions, (uint32_t)packed->count, (Effort)(uint8_t)message->tag,
                   (Product)(message->tag >> PRODUCT_SHIFT)};
}
