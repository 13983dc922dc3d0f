/* The objects that metadata points at. They hang from one root in a chain of arrays, so a young collection sees only
 * the cards that were written since the last one. */
#include "vm/link/internal.h"
#include "vm/link/known.h"

enum { CHUNK_LENGTH = 509 }; /* element 0 is the previous chunk */

static Object *newest_chunk;
static int32_t next_element = CHUNK_LENGTH;
static pthread_mutex_t keep_lock = PTHREAD_MUTEX_INITIALIZER;

static bool try_keep(Object *object, Array *spare_chunk)
{
    pthread_mutex_lock(&keep_lock);
    if (next_element == CHUNK_LENGTH && spare_chunk) {
        array_set_ref(spare_chunk, 0, newest_chunk);
        newest_chunk = &spare_chunk->object;
        next_element = 1;
    }
    bool fits = next_element < CHUNK_LENGTH;
    if (fits)
        array_set_ref((Array *)newest_chunk, next_element++, object);
    pthread_mutex_unlock(&keep_lock);
    return fits;
}

bool loader_keep(Thread *t, Loader *loader UNUSED, Object *object)
{
    if (!object)
        return true;
    object_pin(object);
    if (try_keep(object, NULL))
        return true;
    Array *chunk = array_new(t, known.ObjectArray, CHUNK_LENGTH);
    return chunk && try_keep(object, chunk);
}

void loader_visit_roots(RootVisitor *visit, void *context)
{
    visit(&newest_chunk, context);
}
