#include "vm/exception/memory_fault.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "vm/exception/exception.h"

typedef struct {
    void *page;
    void *original; /* where its own mapping waits */
} CoveredPage;

/* The signal comes from compiled code, which never holds this lock. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static CoveredPage covered[64];
static uint32_t covered_count;

/* A thread that still needs one of them faults again. */
static void uncover_all(void)
{
    size_t page_bytes = (size_t)getpagesize();
    for (; covered_count; covered_count--)
        mremap(covered[covered_count - 1].original, page_bytes, page_bytes, MREMAP_MAYMOVE | MREMAP_FIXED,
               covered[covered_count - 1].page);
}

/* The address is never unmapped on the way, for another thread may be using it. */
static bool cover(void *page, size_t page_bytes)
{
    for (uint32_t i = 0; i < covered_count; i++)
        if (covered[i].page == page)
            return true;
    if (covered_count == COUNT_OF(covered))
        uncover_all();
    void *original = mremap(page, 0, page_bytes, MREMAP_MAYMOVE); /* a second view, if the mapping is shared */
    if (original == MAP_FAILED)
        original = mremap(page, page_bytes, page_bytes, MREMAP_MAYMOVE | MREMAP_DONTUNMAP, NULL);
    if (original == MAP_FAILED)
        return false;
    covered[covered_count++] = (CoveredPage){page, original};
    return mmap(page, page_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == page;
}

bool memory_fault_defer(Thread *t, void *address)
{
    size_t page_bytes = (size_t)getpagesize();
    pthread_mutex_lock(&lock);
    bool is_covered = cover((char *)address - (uintptr_t)address % page_bytes, page_bytes);
    pthread_mutex_unlock(&lock);
    atomic_fetch_or(&t->poll, POLL_MEMORY_FAULT);
    return is_covered;
}

void memory_fault_throw(Thread *t)
{
    atomic_fetch_and(&t->poll, ~POLL_MEMORY_FAULT);
    pthread_mutex_lock(&lock);
    uncover_all();
    pthread_mutex_unlock(&lock);
    throw_new(t, JAVA_LANG("InternalError"), "a fault occurred in an unsafe memory access operation");
}
