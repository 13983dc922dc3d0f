/* Serves version 1 of the attach protocol, one client at a time. A request is five strings that each end in a NUL: the
 * version, an operation and three arguments. A reply is a line with a status, and then text. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/attach/commands.h"
#include "runtime/attach/presence.h"
#include "runtime/jni/jni_bridge.h"
#include "vm/base/helper_thread.h"

enum { REQUEST_STRINGS = 2 + OPERATION_ARGUMENTS, MOST_REQUEST_BYTES = 64 << 10 };
enum { STATUS_DONE = 0, STATUS_FAILED = -1, STATUS_BAD_VERSION = 101 };
enum { CLIENT_TIMEOUT_SECONDS = 10, RETRY_MICROS = 10000, BACKLOG = 16 };

typedef struct {
    int listener, client;
    char request[MOST_REQUEST_BYTES];
    const char *strings[REQUEST_STRINGS];
    int status;
    char *reply;
    size_t reply_bytes;
} Conversation;

struct sockaddr_un listener_address(int pid)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/tmp/.java_pid%d", pid);
    return address;
}

static bool is_same_user(int client)
{
    struct ucred peer;
    return getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 && peer.uid == geteuid();
}

static bool read_request(Conversation *c)
{
    size_t length = 0, start = 0;
    for (uint32_t count = 0; count < REQUEST_STRINGS;) {
        const char *end = memchr(c->request + start, '\0', length - start);
        if (end) {
            c->strings[count++] = c->request + start;
            start = (size_t)(end + 1 - c->request);
            continue;
        }
        ssize_t received = TEMP_FAILURE_RETRY(read(c->client, c->request + length, sizeof c->request - length));
        if (received <= 0)
            return false;
        length += (size_t)received;
    }
    return true;
}

static void await_request(void *argument)
{
    Conversation *c = argument;
    for (;;) {
        c->client = accept4(c->listener, NULL, NULL, SOCK_CLOEXEC);
        if (c->client < 0) {
            usleep(RETRY_MICROS); /* the process may be out of descriptors */
            continue;
        }
        /* A client that stalls must not keep the others out. */
        const struct timeval timeout = {.tv_sec = CLIENT_TIMEOUT_SECONDS};
        setsockopt(c->client, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
        if (read_request(c))
            break;
        close(c->client);
    }
    for (jsize created = 0; JNI_GetCreatedJavaVMs(NULL, 0, &created) == JNI_OK && !created;)
        usleep(RETRY_MICROS);
}

static void send_reply(void *argument)
{
    Conversation *c = argument;
    dprintf(c->client, "%d\n", c->status);
    for (ssize_t sent = 0, count = 0; count >= 0 && (size_t)sent < c->reply_bytes; sent += count)
        count = TEMP_FAILURE_RETRY(send(c->client, c->reply + sent, c->reply_bytes - (size_t)sent, MSG_NOSIGNAL));
    close(c->client);
    free(c->reply);
    free(c);
}

static void *send_reply_and_end(void *conversation)
{
    send_reply(conversation);
    return NULL;
}

static int answer(Thread *t, const Conversation *c, FILE *out)
{
    if (!is_same_user(c->client)) {
        fprintf(out, "Only the user that runs this VM (uid %u) may attach to it\n", geteuid());
        return STATUS_FAILED;
    }
    if (strcmp(c->strings[0], "1") != 0)
        return STATUS_BAD_VERSION;
    return operation_run(t, out, c->strings[1], c->strings + 2) ? STATUS_DONE : STATUS_FAILED;
}

/* A reply is made in memory and sent by a thread of its own, so a reader such as `less` holds up neither the VM nor
 * the next client. */
static void serve(Thread *t, void *listener)
{
    for (;;) {
        Conversation *c = checked_calloc(1, sizeof *c);
        c->listener = (int)(intptr_t)listener;
        safepoint_run_safe(t, await_request, c);
        FILE *out = open_memstream(&c->reply, &c->reply_bytes);
        CHECK(out);
        c->status = answer(t, c, out);
        fclose(out);
        if (!helper_thread_start("kiln reply", send_reply_and_end, c))
            safepoint_run_safe(t, send_reply, c);
    }
}

/* Clients connect as soon as they see the name, so the socket gets it last. */
bool listener_start(void)
{
    struct sockaddr_un address = listener_address(getpid()), draft = address;
    strncat(draft.sun_path, ".tmp", sizeof draft.sun_path - strlen(draft.sun_path) - 1);
    unlink(draft.sun_path);
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0)
        return false;
    /* The file takes the socket's mode. Clients also insist on our own group, which a setgid /tmp would not give. */
    if (fchmod(listener, 0600) == 0 && bind(listener, (const struct sockaddr *)&draft, sizeof draft) == 0 &&
        listen(listener, BACKLOG) == 0 && lchown(draft.sun_path, geteuid(), getegid()) == 0 &&
        rename(draft.sun_path, address.sun_path) == 0) {
        if (thread_start_internal("Attach Listener", serve, (void *)(intptr_t)listener))
            return true;
        draft = address;
        errno = EAGAIN;
    }
    int error = errno;
    unlink(draft.sun_path);
    close(listener);
    errno = error;
    return false;
}
