/* A lock that may be held across safepoints: a thread that waits for it counts as safe. A plain pthread mutex is only
 * for sections that never reach a safepoint. Neither kind may live in metadata. */
#ifndef KILN_MUTEX_H
#define KILN_MUTEX_H
#include <pthread.h>

#include "vm/base/base.h"

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
} VmMutex;
#define VM_MUTEX_INITIALIZER                                \
    {                                                       \
        PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER \
    }

void vm_mutex_lock(Thread *t, VmMutex *mutex);
void vm_mutex_unlock(VmMutex *mutex);
void vm_mutex_wait(Thread *t, VmMutex *mutex); /* may wake for no reason */
void vm_mutex_notify_all(VmMutex *mutex);
#endif
