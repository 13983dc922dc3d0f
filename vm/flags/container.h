/* The limits that control groups, version 1 or 2, put on this process. */
#ifndef KILN_CONTAINER_H
#define KILN_CONTAINER_H

typedef struct {
    double memory_bytes, processors; /* INFINITY where there is no limit; a quota may be part of a processor */
} ContainerLimits;

/* The tightest of its own group's and those above. None with -XX:-UseContainerSupport. */
ContainerLimits container_limits(void);
#endif
