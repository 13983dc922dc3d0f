/* How full the code cache is, for -XX:+PrintCodeCache and jcmd. */
#ifndef KILN_CODE_CACHE_REPORT_H
#define KILN_CODE_CACHE_REPORT_H
#include <stdio.h>

void code_cache_print(FILE *out); /* at any time; takes no lock */
#endif
