/* A thread takes the mutex only while running. If it took it while safe, it could then be stopped holding it, and
 * keep out the operation that stopped it. */
#include "vm/thread/mutex.h"

#include "vm/thread/safepoint.h"

static void wait_until_free(void *argument)
{
    VmMutex *mutex = argument;
    pthread_mutex_lock(&mutex->mutex);
    pthread_mutex_unlock(&mutex->mutex);
}

void vm_mutex_lock(Thread *t, VmMutex *mutex)
{
    while (pthread_mutex_trylock(&mutex->mutex) != 0)
        safepoint_run_safe(t, wait_until_free, mutex);
}

void vm_mutex_unlock(VmMutex *mutex)
{
    pthread_mutex_unlock(&mutex->mutex);
}

static void wait_and_unlock(void *argument)
{
    VmMutex *mutex = argument;
    pthread_cond_wait(&mutex->changed, &mutex->mutex);
    pthread_mutex_unlock(&mutex->mutex);
}

void vm_mutex_wait(Thread *t, VmMutex *mutex)
{
    safepoint_run_safe(t, wait_and_unlock, mutex);
    vm_mutex_lock(t, mutex);
}

void vm_mutex_notify_all(VmMutex *mutex)
{
    pthread_cond_broadcast(&mutex->changed);
}
