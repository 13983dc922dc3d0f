/* The last words of a VM that has faulted. Nothing here is async-signal-safe by the book, but a second fault only cuts
 * the report short. */
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "runtime/boot/boot.h"
#include "runtime/boot/options.h"
#include "vm/interp/stack_walk.h"

enum { MOST_FRAMES = 64 };

static const int FATAL_SIGNALS[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

static void print_java_frames(const Thread *t)
{
    dprintf(STDERR_FILENO, "\nJava frames, as of the thread's last call into the VM:\n");
    int count = 0;
    for (StackWalk walk = stack_walk_begin(t); count < MOST_FRAMES && stack_walk_next(&walk); count++)
        dprintf(STDERR_FILENO, "  %s.%s%s bci %d, line %d%s\n", walk.method->owner->name->text, walk.method->name->text,
                walk.method->descriptor->text, walk.bci, method_line_number(walk.method, walk.bci),
                walk.fp ? "" : ", compiled");
}

static void report_crash(int signal_number, siginfo_t *info, void *context UNUSED)
{
    for (size_t i = 0; i < COUNT_OF(FATAL_SIGNALS); i++)
        signal(FATAL_SIGNALS[i], SIG_DFL);
    dprintf(STDERR_FILENO, "\nkiln: fatal signal: %s", strsignal(signal_number));
    if (info->si_code > 0)
        dprintf(STDERR_FILENO, " at address %p", info->si_addr);
    dprintf(STDERR_FILENO, "\n\nNative frames:\n");
    void *frames[MOST_FRAMES];
    backtrace_symbols_fd(frames, backtrace(frames, MOST_FRAMES), STDERR_FILENO);
    if (thread_current())
        print_java_frames(thread_current());
    if (options.abort_hook)
        options.abort_hook();
    raise(signal_number);
}

void crash_handler_install(void)
{
    struct sigaction action = {.sa_sigaction = report_crash, .sa_flags = SA_SIGINFO | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(FATAL_SIGNALS); i++)
        sigaction(FATAL_SIGNALS[i], &action, NULL);
}
