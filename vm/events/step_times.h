/* -XX:+CITime: adds up the time of each step of compilation, and prints the sums when the VM ends. */
#ifndef KILN_STEP_TIMES_H
#define KILN_STEP_TIMES_H

void step_times_subscribe(void);
#endif
