/* How the JDK's tools find a running VM and reach it (docs/management.md). Start-up pays for none of it: the files
 * are made by the signal dispatcher's thread, and only once the VM has lived long enough for a tool to see them. */
#ifndef KILN_ATTACH_H
#define KILN_ATTACH_H
#include "vm/base/base.h"

enum { ANNOUNCE_AFTER_MILLIS = 30 };

void attach_init(void);
/* Makes the VM visible to jps, and clears away the files of killed VMs. */
void attach_announce(void);
/* At SIGQUIT. True if a tool sent it to have the listener started, rather than a user for a thread dump. */
bool attach_answer_signal(void);
/* Removes the VM's files, and has it make no more. */
void attach_withdraw(void);

/* Maps the counters of another VM, for the tools when they run on kiln themselves. NULL if it has none. */
void *perf_data_map(int pid, size_t *size_bytes);
#endif
