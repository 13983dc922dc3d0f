/* What can be asked of any object. */
#include "vm/heap/collector.h"
#include "vm/heap/fields.h"
#include "vm/thread/lock_token.h"

size_t object_size_bytes(const Object *object)
{
    return object_size_in_class(object, object_class(object));
}

bool object_is_young(const Object *object)
{
    return space.lines[line_of(object)] & LINE_YOUNG;
}

void object_pin(Object *object)
{
    atomic_fetch_or_explicit(&object->status, STATUS_PINNED, memory_order_relaxed);
    roots_note_lasting(object);
}

/* Marsaglia's xorshift, seeded by the thread's id, so that a run can be repeated. */
static uint32_t next_hash(Thread *t)
{
    uint32_t state = t->hash_state ? t->hash_state : t->id * 0x9e3779b9U | 1;
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    t->hash_state = state;
    return status_hash(state);
}

int32_t object_identity_hash(Thread *t, Object *object)
{
    uint32_t status = atomic_load_explicit(&object->status, memory_order_relaxed);
    while (!status_hash(status)) {
        uint32_t bits = next_hash(t) << STATUS_HASH_SHIFT;
        bool spares_lock_byte = status & STATUS_LOCKED || lock_token_is_elsewhere(t);
        uint32_t hashed = status | (spares_lock_byte ? bits % (1U << STATUS_LOCK_BYTE_SHIFT) : bits);
        if (atomic_compare_exchange_strong_explicit(&object->status, &status, hashed, memory_order_relaxed,
                                                    memory_order_relaxed))
            status = hashed;
    }
    return (int32_t)status_hash(status);
}
