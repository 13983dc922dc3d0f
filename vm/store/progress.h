/* The progress bar of a training run, on stderr, under -XX:+PrintTrainingProgress. For one thread at a time. */
#ifndef KILN_PROGRESS_H
#define KILN_PROGRESS_H
#include "vm/base/base.h"

/* A job ends with a call in which `done` is `total`. `unit` is a plural, such as "classes". */
void progress_show(uint64_t done, uint64_t total, const char *unit);
#endif
