#include "vm/base/library.h"

#include <dlfcn.h>
#include <pthread.h>

static bool import_all(const Library *library)
{
    void *handle = dlopen(library->soname, RTLD_LAZY | RTLD_LOCAL);
    const Import *import = library->imports;
    while (handle && import->symbol && (*(void **)import->function = dlsym(handle, import->symbol)))
        import++;
    return !import->symbol;
}

bool library_open(Library *library)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (library->state == LIBRARY_UNTRIED)
        library->state = import_all(library) ? LIBRARY_OPEN : LIBRARY_ABSENT;
    bool is_open = library->state == LIBRARY_OPEN;
    pthread_mutex_unlock(&lock);
    return is_open;
}
