/* The VM's side of the worker: starts it, hands it batches, and ends it when it fails. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "jit/backend/object_file.h"
#include "jit/backend/protocol.h"
#include "jit/backend/scratch.h"
#include "vm/flags/flags.h"

enum { RETRY_MILLIS = 100 };

struct Worker {
    pid_t pid; /* also its process group; 0 while there is no process */
    int socket;
    char problem[512];
};

Worker *worker_new(void)
{
    return checked_calloc(1, sizeof(Worker));
}

const char *worker_problem(const Worker *worker)
{
    return worker->problem;
}

PRINTF_LIKE(2) static void set_problem(Worker *worker, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(worker->problem, sizeof worker->problem, format, arguments);
    va_end(arguments);
}

static void find_program(char path[PATH_MAX])
{
    Dl_info library;
    const char *slash;
    if (flags.CompilerWorker)
        snprintf(path, PATH_MAX, "%s", flags.CompilerWorker);
    else if (dladdr((void *)find_program, &library) && (slash = strrchr(library.dli_fname, '/')))
        snprintf(path, PATH_MAX, "%.*s/kiln-worker", (int)(slash - library.dli_fname), library.dli_fname);
    else
        snprintf(path, PATH_MAX, "kiln-worker");
}

/* Returns an errno value. A process group of its own keeps the terminal's signals from the worker, and lets one kill
 * reach its children. */
static int spawn(char *program, int socket, pid_t *pid)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    int error = posix_spawnp(pid, program, &files, &attributes, (char *[]){program, NULL}, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

/* Returns an errno value. */
static int connect_to_new(Worker *worker, char *program)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    int error = spawn(program, ends[1], &worker->pid);
    close(ends[1]);
    if (error)
        close(ends[0]);
    else
        worker->socket = ends[0];
    return error;
}

static WorkerResult start(Worker *worker)
{
    char program[PATH_MAX];
    find_program(program);
    int error = connect_to_new(worker, program);
    if (!error)
        return WORKER_DONE;
    worker->pid = 0;
    set_problem(worker, "cannot start the compiler worker %s: %s", program, strerror(error));
    return worker_result_of_error(error);
}

/* Returns its wait status. */
static int stop(Worker *worker)
{
    int status = 0;
    kill(-worker->pid, SIGKILL);
    close(worker->socket);
    while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR) {
    }
    scratch_remove_leftovers(worker->pid);
    worker->pid = 0;
    return status;
}

void worker_free(Worker *worker)
{
    if (worker->pid)
        stop(worker);
    free(worker);
}

static WorkerResult lose(Worker *worker, Transfer failure)
{
    int status = stop(worker);
    if (failure == TRANSFER_TIMED_OUT)
        set_problem(worker, "the compiler worker did not answer within %ld ms (-XX:CompilerTimeout)",
                    flags.CompilerTimeout);
    else if (failure == TRANSFER_GARBLED)
        set_problem(worker, "the compiler worker does not belong to this build of kiln");
    else if (WIFSIGNALED(status))
        set_problem(worker, "the compiler worker died: %s", strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) == 127) /* the dynamic linker's */
        set_problem(worker, "the compiler worker could not be loaded; is libgccjit installed?");
    else
        set_problem(worker, "the compiler worker exited with status %d", WEXITSTATUS(status));
    return WORKER_LOST;
}

#ifdef KILN_EMULATED
enum { SLOWNESS = 30 }; /* of GCC under qemu */
#else
enum { SLOWNESS = 1 };
#endif

static Transfer converse(const Worker *worker, const Batch *batch, Message *answer)
{
    int64_t deadline = monotonic_nanos() + flags.CompilerTimeout * SLOWNESS * 1000000;
    Message request = batch_pack(batch);
    Transfer sent = message_send(worker->socket, &request, deadline);
    free(request.bytes);
    return sent == TRANSFER_DONE ? message_receive(worker->socket, answer, deadline) : sent;
}

static WorkerResult try_making(Worker *worker, const Batch *batch, ObjectFile *object)
{
    WorkerResult started = worker->pid ? WORKER_DONE : start(worker);
    if (started != WORKER_DONE)
        return started;
    Message answer;
    Transfer transfer = converse(worker, batch, &answer);
    if (transfer != TRANSFER_DONE)
        return lose(worker, transfer);

    *object = (ObjectFile){.bytes = answer.bytes, .size_bytes = answer.size_bytes};
    if (answer.tag == WORKER_DONE && (!product_is_object(batch->product) || object_file_index(object, batch->count)))
        return WORKER_DONE;
    set_problem(worker, "%s",
                answer.tag == WORKER_DONE ? "the assembler's output is not a valid object" : answer.bytes);
    object_file_free(object);
    return answer.tag == WORKER_DONE ? WORKER_REJECTED : (WorkerResult)answer.tag;
}

/* Processes start throughout a run, so some meet a server's worst moment, which must not end its compiling. Under
 * -Xbatch nothing is waited for, as the thread that could free something may be waiting too. */
WorkerResult worker_make(Worker *worker, const LirFunction *functions, uint32_t count, Effort effort, Product product,
                         ObjectFile *object)
{
    *object = (ObjectFile){0};
    const Batch batch = {functions, count, effort, product};
    int64_t patience_millis = flags.BackgroundCompilation ? flags.CompilerTimeout : 0;
    WorkerResult result;
    while ((result = try_making(worker, &batch, object)) == WORKER_STARVED && (patience_millis -= RETRY_MILLIS) > 0)
        usleep(RETRY_MILLIS * 1000);
    if (result == WORKER_DONE || result == WORKER_REJECTED)
        return result;
    if (worker->pid)
        stop(worker);
    return WORKER_LOST;
}

static Product usual_product = PRODUCT_OBJECT;

void workers_keep_lines(void)
{
    usual_product = PRODUCT_OBJECT_WITH_LINES;
}

WorkerResult worker_compile(Worker *worker, const LirFunction *functions, uint32_t count, Effort effort,
                            ObjectFile *object)
{
    return worker_make(worker, functions, count, effort, usual_product, object);
}
