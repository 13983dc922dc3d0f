/* What `run` and `rebench` are asked to do. Options mix with java's own, so GOption cannot read them. */
#ifndef KILN_WARMUP_COMMAND_LINE_H
#define KILN_WARMUP_COMMAND_LINE_H
#include "tools/warmup/base/base.h"

typedef struct {
    json_t *experiment;
    const char *resume;       /* a folder of results, in place of an experiment */
    const char *output;       /* or NULL */
    const char *stem;         /* of the experiment file's name, or NULL */
    json_t *parallel, *slurm; /* the words for whichever is to make the runs, or NULL */
} Request;

Request request_parse(char **words);
#endif
