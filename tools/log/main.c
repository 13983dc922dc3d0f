/* kiln-log: what can be done with the logs of -XX:EventLog. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "tools/log/commands.h"
#include "vm/base/base.h"

static const char USAGE[] =
    "Usage: kiln-log summary LOG [TEXT]         totals, and the methods compiled and deoptimized most\n"
    "       kiln-log diff BEFORE AFTER [TEXT]   the methods whose tier, inlining, allocations or deoptimizations "
    "differ\n"
    "       kiln-log trace LOG [TRACE]          a trace for Perfetto, in that file or on stdout\n"
    "       kiln-log schema                     what a log holds\n"
    "\n"
    "A log comes from kiln -XX:EventLog=LOG; - is stdin. With TEXT, only methods whose names contain it are listed.\n"
    "The status is 2 after an error, 1 if diff has listed a method, and otherwise 0.\n";

static bool is_call(char **words, int count, const char *command, int least, int most)
{
    return count > least && count <= most + 1 && strcmp(words[0], command) == 0;
}

static int run(char **words, int count)
{
    for (int i = 0; i < count; i++) {
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0) {
            fputs(USAGE, stdout);
            return STATUS_SAME;
        }
        if (words[i][0] == '-' && words[i][1]) {
            fprintf(stderr, "kiln-log: there is no option %s\n%s", words[i], USAGE);
            return STATUS_TROUBLE;
        }
    }
    if (is_call(words, count, "summary", 1, 2))
        return summary_command(words[1], words[2] ?: "");
    if (is_call(words, count, "diff", 2, 3))
        return diff_command(words[1], words[2], words[3] ?: "");
    if (is_call(words, count, "trace", 1, 2))
        return trace_command(words[1], words[2]);
    if (is_call(words, count, "schema", 0, 0))
        return schema_command();
    fputs(USAGE, stderr);
    return STATUS_TROUBLE;
}

int main(int argc, char **argv)
{
    int status = run(argv + 1, argc - 1);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    fprintf(stderr, "kiln-log: cannot write the output: %s\n", strerror(errno));
    return STATUS_TROUBLE;
}
