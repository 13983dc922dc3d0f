#include "jit/backend/worker/child.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COMPLAINT_BYTES = 400, STATUS_NOT_LOADED = 127 };

Message problem(WorkerResult result, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    CHECK(length >= 0);
    return (Message){result, (size_t)length, text};
}

/* Returns the child's end of the channel, or -1. */
static int open_files(Child *child)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    *child = (Child){.channel = ends[0], .complaints = memfd_create("complaints", MFD_CLOEXEC)};
    if (child->complaints >= 0)
        return ends[1];
    close(ends[0]);
    close(ends[1]);
    return -1;
}

static void forget(Child *child)
{
    close(child->channel);
    close(child->complaints);
    child->pid = 0;
}

static int finish_start(Child *child, int far_end, int error)
{
    close(far_end);
    if (error)
        forget(child);
    return error;
}

int child_fork(Child *child, void (*body)(int channel))
{
    int far_end = open_files(child);
    if (far_end < 0)
        return errno;
    child->pid = fork();
    if (child->pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(far_end, VM_SOCKET); /* or the VM would not see the worker die */
        dup2(child->complaints, STDERR_FILENO);
        forget(child);
        body(far_end);
    }
    return finish_start(child, far_end, child->pid < 0 ? errno : 0);
}

int child_spawn(Child *child, char *const *command)
{
    int far_end = open_files(child);
    if (far_end < 0)
        return errno;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, far_end, VM_SOCKET);
    posix_spawn_file_actions_adddup2(&files, child->complaints, STDERR_FILENO);
    int error = posix_spawnp(&child->pid, command[0], &files, NULL, command, environ);
    posix_spawn_file_actions_destroy(&files);
    return finish_start(child, far_end, error);
}

bool child_await_byte(const Child *child)
{
    struct pollfd watched[] = {{.fd = child->channel, .events = POLLIN}, {.fd = VM_SOCKET, .events = POLLIN}};
    while (poll(watched, COUNT_OF(watched), -1) < 0) {
    }
    if (!watched[1].revents)
        return read(child->channel, &(char){0}, 1) == 1;
    kill(child->pid, SIGKILL);
    return false;
}

/* The start of them, on one line. GCC notes each pass that it is told to leave out, which is no complaint. */
static void read_complaints(const Child *child, char text[COMPLAINT_BYTES])
{
    FILE *file = fdopen(dup(child->complaints), "r");
    size_t length = 0;
    text[0] = '\0';
    if (!file)
        return;
    rewind(file);
    for (char line[COMPLAINT_BYTES]; length < COMPLAINT_BYTES && fgets(line, sizeof line, file);)
        if (!strstr(line, " note: "))
            length += snprintf(text + length, COMPLAINT_BYTES - length, "%s%.*s", length ? " " : "",
                               (int)strcspn(line, "\n"), line);
    fclose(file);
}

Message child_collect(Child *child, const char *name)
{
    int status = 0;
    waitpid(child->pid, &status, 0);
    char text[COMPLAINT_BYTES];
    read_complaints(child, text);
    forget(child);
    if (WIFSIGNALED(status))
        return problem(WORKER_REJECTED, "%s crashed (%s) %s", name, strsignal(WTERMSIG(status)), text);
    if (WEXITSTATUS(status) == STATUS_NOT_LOADED)
        return problem(WORKER_LOST, "cannot run %s %s", name, text);
    return WEXITSTATUS(status) ? problem(WORKER_REJECTED, "%s", text) : (Message){.tag = WORKER_DONE};
}

void child_stop(Child *child)
{
    if (!child->pid)
        return;
    kill(child->pid, SIGKILL);
    waitpid(child->pid, NULL, 0);
    forget(child);
}
