/* The storage behind JNI references, and the rest of what JNI keeps for each thread. */
#ifndef KILN_JNI_HANDLES_H
#define KILN_JNI_HANDLES_H
#include "runtime/jni/jni_bridge.h"
#include "vm/base/arena.h"

/* How far a pool is filled. Storing an earlier position releases every handle made since. */
typedef struct {
    Object **top;     /* within a chunk or at its end; NULL before the first handle */
    Object **deleted; /* a list through the slots, whose links have the low bit set */
} PoolPosition;

typedef struct {
    struct HandleChunk *first;
    PoolPosition at;
} HandlePool;

/* One PushLocalFrame. It takes a slot, so a native method that leaves one open has moved the pool's top. */
typedef struct {
    PoolPosition outer;
    uint32_t depth; /* the thread's calls_from_c, which is higher in each native method that is nested in another */
} LocalFrame;

typedef struct JniThread {
    JniEnvironment environment;
    HandlePool locals;
    VEC(LocalFrame) frames;
    Object *exception;      /* pending for native code */
    VEC(Object *) critical; /* arrays that native code points into, once for each Get; they do not move */
} JniThread;

void jni_visit_roots(RootVisitor *visit, void *context, bool young_only);
void jni_visit_weak_roots(RootVisitor *visit, void *context, bool young_only);
void jni_visit_critical(void (*visit)(const void *from, const void *to, void *context), void *context);
#endif
