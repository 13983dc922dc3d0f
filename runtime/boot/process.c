/* What the VM changes in its process before it opens or writes any file. */
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "runtime/boot/boot.h"

/* Or a log or the worker's socket would get the number, and the program's output with it. The stand-in is open the
 * wrong way round, so that using it fails as before. */
static void occupy_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/* Unlike SIG_IGN, a handler is not inherited by child processes. */
static void discard_signal(UNUSED int number) {}

void process_prepare(void)
{
    occupy_closed_streams();
    /* A write to a closed pipe, or past `ulimit -f`, is merely to fail. */
    signal(SIGPIPE, discard_signal);
    signal(SIGXFSZ, discard_signal);
}
