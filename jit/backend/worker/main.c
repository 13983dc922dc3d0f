/* kiln-worker: answers batches until its socket closes. A child is forked for each one, so that GCC's leaks and crashes
 * end with the batch. The child writes assembly and then becomes the assembler. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "jit/backend/scratch.h"
#include "jit/backend/worker.h"
#include "jit/backend/worker/compile.h"

enum { SOCKET = STDIN_FILENO, STATUS_NO_ASSEMBLER = 127, COMPLAINT_BYTES = 400 };

typedef struct {
    char folder[PATH_MAX], assembly[PATH_MAX + 16], rewritten[PATH_MAX + 16], product[PATH_MAX + 16];
} Files;

PRINTF_LIKE(2) static Message problem(WorkerResult result, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    CHECK(length >= 0);
    return (Message){result, (size_t)length, text};
}

/* For reading what GCC made of the LIR. */
static void keep_assembly(const char *path)
{
    const char *log = getenv("KILN_GCC_ASSEMBLY");
    FILE *from = log ? fopen(path, "r") : NULL, *to = from ? fopen(log, "a") : NULL;
    for (int c; to && (c = getc(from)) != EOF;)
        putc(c, to);
    if (to)
        fclose(to);
    if (from)
        fclose(from);
}

static _Noreturn void run_child(const Batch *batch, const Files *files, int complaints)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(complaints, STDERR_FILENO);
    dup2(STDOUT_FILENO, SOCKET); /* or the VM would not see the worker die */
    setenv("TMPDIR", files->folder, true);

    if (!compile_to_assembly(batch, files->assembly))
        _exit(EXIT_FAILURE);
    if (!product_is_object(batch->product)) {
        FILE *text = fopen(files->product, "a"); /* GCC makes none if it has nothing to say */
        _exit(text ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    keep_assembly(files->assembly);
    if (!rewrite_assembly(files->assembly, files->rewritten, batch->product == PRODUCT_OBJECT_WITH_LINES))
        _exit(EXIT_FAILURE);
    execlp(KILN_ASSEMBLER, KILN_ASSEMBLER, "-o", files->product, files->rewritten, NULL);
    perror("cannot run the assembler `as`, which is part of binutils");
    _exit(STATUS_NO_ASSEMBLER);
}

/* Keeps the start of what the child writes, until it ends. Kills it if the VM ends first. Returns its wait status. */
static int await_child(pid_t child, int complaints, char text[COMPLAINT_BYTES])
{
    size_t length = 0;
    for (;;) {
        struct pollfd watched[] = {{.fd = complaints, .events = POLLIN}, {.fd = SOCKET, .events = POLLIN}};
        if (poll(watched, COUNT_OF(watched), -1) < 0)
            continue;
        if (watched[1].revents) {
            kill(child, SIGKILL);
            break;
        }
        char chunk[4096];
        ssize_t count = read(complaints, chunk, sizeof chunk);
        if (count <= 0)
            break;
        for (ssize_t i = 0; i < count && length < COMPLAINT_BYTES - 1; i++)
            text[length++] = (char)(chunk[i] == '\n' ? ' ' : chunk[i]);
    }
    while (length && text[length - 1] == ' ')
        length--;
    text[length] = '\0';
    int status = 0;
    waitpid(child, &status, 0);
    return status;
}

static Message read_product(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return problem(WORKER_LOST, "the assembler `as` wrote no object");
    struct stat status;
    CHECK(fstat(fileno(file), &status) == 0);
    char *bytes = checked_calloc((size_t)status.st_size, 1);
    size_t size_bytes = fread(bytes, 1, (size_t)status.st_size, file);
    fclose(file);
    return (Message){WORKER_DONE, size_bytes, bytes};
}

static Message compile_in_child(const Batch *batch, const Files *files)
{
    int complaints[2];
    pid_t child = pipe2(complaints, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0)
        return problem(WORKER_LOST, "the compiler worker cannot start a process: %s", strerror(errno));
    if (child == 0)
        run_child(batch, files, complaints[1]);
    close(complaints[1]);
    char text[COMPLAINT_BYTES];
    int status = await_child(child, complaints[0], text);
    close(complaints[0]);

    if (WIFSIGNALED(status))
        return problem(WORKER_REJECTED, "GCC crashed (%s) %s", strsignal(WTERMSIG(status)), text);
    if (WEXITSTATUS(status) != 0)
        return problem(WEXITSTATUS(status) == STATUS_NO_ASSEMBLER ? WORKER_LOST : WORKER_REJECTED, "%s", text);
    return read_product(files->product);
}

static Message answer(Message *request)
{
    Files files;
    if (!scratch_create(files.folder))
        return problem(WORKER_LOST, "the compiler worker cannot create %s: %s", files.folder, strerror(errno));
    snprintf(files.assembly, sizeof files.assembly, "%s/batch.s", files.folder);
    snprintf(files.rewritten, sizeof files.rewritten, "%s/rewritten.s", files.folder);
    Batch batch = batch_unpack(request);
    snprintf(files.product, sizeof files.product, "%s/batch.%s", files.folder,
             product_is_object(batch.product) ? "o" : "s" TEXT_SUFFIX);
    Message result = compile_in_child(&batch, &files);
    scratch_remove(files.folder);
    return result;
}

int main(void)
{
    Message request;
    Transfer transfer;
    while ((transfer = message_receive(SOCKET, &request, NO_DEADLINE)) == TRANSFER_DONE) {
        Message result = answer(&request);
        message_send(SOCKET, &result, NO_DEADLINE);
        free(request.bytes);
        free(result.bytes);
    }
    if (errno == ENOTSOCK)
        exit_with_error("kiln-worker is started by the VM, not by hand");
    return transfer == TRANSFER_CLOSED ? EXIT_SUCCESS : EXIT_FAILURE;
}
