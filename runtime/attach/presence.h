/* The files in /tmp by which tools know a VM. The callers exclude one another. */
#ifndef KILN_PRESENCE_H
#define KILN_PRESENCE_H
#include <sys/un.h>

#include "vm/base/base.h"

/* perf_data.c: /tmp/hsperfdata_USER/PID. A VM that cannot write it runs unseen. */
void perf_data_publish(void);
void perf_data_remove(void);

/* listener.c: /tmp/.java_pidPID */
struct sockaddr_un listener_address(int pid);
bool listener_start(void); /* sets errno */
#endif
