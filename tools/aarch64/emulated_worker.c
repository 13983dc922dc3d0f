/* Linked into the worker of a cross build, around its conversation with the VM, because GCC is slow under qemu.
 *
 * If KILN_EMULATED_OBJECTS names a folder, the workers of one build share their objects there: the tests compile the
 * same methods of the JDK over and over. What is not there they pass to a worker that was started with
 * KILN_EMULATED_SERVER, if there is one, since qemu has translated GCC for that one already. */
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "jit/backend/protocol.h"
#include "jit/backend/scratch.h"
#include "jit/backend/worker.h"
#include "jit/backend/worker/child.h"
#include "jit/backend/worker/compile.h"

/* The linker's --wrap sends the worker's calls to the first two. */
Transfer wrapped_receive(int socket, Message *request, int64_t deadline) __asm__("__wrap_message_receive");
Transfer wrapped_send(int socket, const Message *answer, int64_t deadline) __asm__("__wrap_message_send");
Transfer real_receive(int socket, Message *request, int64_t deadline) __asm__("__real_message_receive");
Transfer real_send(int socket, const Message *answer, int64_t deadline) __asm__("__real_message_send");

static Batch batch;         /* the one that is being answered */
static char kept[PATH_MAX]; /* where its object belongs; empty if objects are not shared */

/* FNV-1a. */
static uint64_t mix(uint64_t hash, const void *bytes, size_t size_bytes)
{
    for (size_t i = 0; i < size_bytes; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
    return hash;
}

/* Of everything that decides the object, and of no address or padding. */
static uint64_t hash_batch(void)
{
    const char *options = getenv("KILN_GCC_OPTIONS");
    uint64_t hash = mix(0xcbf29ce484222325U, options, options ? strlen(options) : 0), features = getauxval(AT_HWCAP);
    hash = mix(hash, &features, sizeof features);
    hash = mix(hash, &batch.effort, sizeof batch.effort);
    hash = mix(hash, &batch.product, sizeof batch.product);
    for (const LirFunction *function = batch.functions; function < batch.functions + batch.count; function++) {
        hash = mix(hash, function, offsetof(LirFunction, hole_count) + sizeof function->hole_count);
        hash = mix(hash, function->insns, function->insn_count * sizeof(LirInsn));
        hash = mix(hash, function->lists, function->list_words * sizeof *function->lists);
        for (uint32_t i = 0; i < function->variable_count; i++)
            hash = mix(hash, &function->variables[i], offsetof(LirVariable, kind) + sizeof(LirVariableKind));
    }
    return hash;
}

static bool answer_from_folder(int socket)
{
    int file = open(kept, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    struct stat status;
    CHECK(fstat(file, &status) == 0);
    Message answer = {WORKER_DONE, (size_t)status.st_size, checked_calloc((size_t)status.st_size, 1)};
    CHECK(read(file, answer.bytes, answer.size_bytes) == status.st_size);
    close(file);
    real_send(socket, &answer, NO_DEADLINE);
    free(answer.bytes);
    return true;
}

static void keep(const Message *answer)
{
    char draft[PATH_MAX + 16];
    snprintf(draft, sizeof draft, "%s.%d", kept, getpid());
    FILE *file = fopen(draft, "wb");
    if (!file)
        return;
    bool is_whole = fwrite(answer->bytes, answer->size_bytes, 1, file) == 1;
    if (fclose(file) == 0 && is_whole)
        rename(draft, kept);
}

/* qemu translates GCC's code anew in every child, which takes several times as long as running it. So the worker now
 * and then repeats a batch that GCC has survived, and later children inherit the translations. */
static bool is_time_to_warm(void)
{
    static uint32_t counts[UINT8_MAX];
    uint32_t count = ++counts[batch.effort];
    return count > 1 && (32 % count == 0 || count % 32 == 0);
}

static void warm_emulator(void)
{
    char folder[PATH_MAX], assembly[PATH_MAX + 16];
    if (!scratch_create(folder))
        return;
    snprintf(assembly, sizeof assembly, "%s/batch.s", folder); /* not /dev/null: libgccjit sets its output's mode */
    /* GCC remembers its temporary folder, for later children too, which leave files there if they are killed. */
    const char *objects = getenv("KILN_EMULATED_OBJECTS");
    if (objects)
        setenv("TMPDIR", objects, true);
    compile_to_assembly(&batch, assembly);
    scratch_remove(folder);
}

/* A socket that is connected or bound to the server's address, which depends on the CPU as objects do; or -1. */
static int server_socket(const char *folder, __typeof__(connect) *attach)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int length = snprintf(address.sun_path, sizeof address.sun_path, "%s/server-%lx", folder, getauxval(AT_HWCAP));
    int server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (attach == bind)
        unlink(address.sun_path);
    if ((size_t)length < sizeof address.sun_path && attach(server, (struct sockaddr *)&address, sizeof address) == 0)
        return server;
    close(server);
    return -1;
}

static bool answer_from_server(int socket, const char *folder, const Message *request)
{
    int server = getenv("KILN_GCC_OPTIONS") || getenv("KILN_GCC_ASSEMBLY") ? -1 : server_socket(folder, connect);
    if (server < 0)
        return false;
    struct pollfd watched[] = {{.fd = server, .events = POLLIN}, {.fd = socket, .events = POLLIN}};
    if (real_send(server, request, NO_DEADLINE) == TRANSFER_DONE && poll(watched, COUNT_OF(watched), -1) > 0 &&
        watched[1].revents)
        exit(EXIT_SUCCESS); /* the VM has ended */
    Message answer;
    bool is_answered = real_receive(server, &answer, NO_DEADLINE) == TRANSFER_DONE;
    close(server);
    if (is_answered) {
        if (answer.tag == WORKER_DONE)
            keep(&answer);
        real_send(socket, &answer, NO_DEADLINE);
        free(answer.bytes);
    }
    return is_answered;
}

/* Returns only in a child, which has one request to answer on `socket`. */
static void serve(int socket, const char *folder, Message *request)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int listener = server_socket(folder, bind);
    if (listener < 0 || listen(listener, SOMAXCONN) != 0)
        exit_with_error("the workers' server cannot listen in %s", folder);
    CHECK(freopen("/dev/null", "w", stderr)); /* GCC's notes, when it warms the emulator */
    for (int client; (client = accept(listener, NULL, NULL)) >= 0; close(client)) {
        if (real_receive(client, request, NO_DEADLINE) != TRANSFER_DONE)
            continue;
        pid_t child = fork();
        if (child == 0) {
            dup2(client, socket);
            close(client);
            close(listener);
            return;
        }
        batch = batch_unpack(request);
        int status;
        if (child > 0 && is_time_to_warm() && waitpid(child, &status, 0) == child && status == 0)
            warm_emulator();
        while (waitpid(-1, NULL, WNOHANG) > 0) {
        }
        free(request->bytes);
    }
    exit(EXIT_FAILURE);
}

Transfer wrapped_receive(int socket, Message *request, int64_t deadline)
{
    if (socket != VM_SOCKET)
        return real_receive(socket, request, deadline);
    const char *folder = getenv("KILN_EMULATED_OBJECTS");
    if (folder && getenv("KILN_EMULATED_SERVER")) {
        serve(socket, folder, request);
        return TRANSFER_DONE;
    }
    Transfer transfer;
    while ((transfer = real_receive(socket, request, deadline)) == TRANSFER_DONE) {
        batch = batch_unpack(request);
        if (!folder)
            break;
        snprintf(kept, sizeof kept, "%s/%" PRIx64, folder, hash_batch());
        if (!answer_from_folder(socket) && !answer_from_server(socket, folder, request))
            break;
        free(request->bytes);
    }
    return transfer;
}

Transfer wrapped_send(int socket, const Message *answer, int64_t deadline)
{
    if (socket != VM_SOCKET)
        return real_send(socket, answer, deadline);
    if (getenv("KILN_EMULATED_SERVER")) {
        real_send(socket, answer, deadline);
        scratch_remove_leftovers(getpid());
        _exit(answer->tag != WORKER_DONE);
    }
    if (answer->tag == WORKER_DONE) {
        if (*kept)
            keep(answer);
        if (is_time_to_warm())
            warm_emulator();
    }
    return real_send(socket, answer, deadline);
}
