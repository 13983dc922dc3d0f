/* What is written of a profile once its sampling has stopped. */
#ifndef KILN_PROFILER_REPORT_H
#define KILN_PROFILER_REPORT_H
#include <stdio.h>

#include "runtime/profiler/call_tree.h"

void report_collapsed(const CallTree *tree, FILE *out); /* "bottom;...;top weight", a line for each stack */
void report_time(const CallTree *tree, FILE *out);
void report_allocation(const CallTree *tree, FILE *out);
#endif
