/* The storage behind JNI references, and the rest of what JNI keeps for each thread. */
#ifndef KILN_JNI_HANDLES_H
#define KILN_JNI_HANDLES_H
#include "runtime/jni/jni_bridge.h"
#include "vm/base/arena.h"

/* How far a pool is filled. Storing an earlier position releases every handle made since. */
typedef struct {
    struct HandleChunk *chunk; /* NULL before the first handle */
    Object **top, **end;
    Object **deleted; /* a list through the slots, whose links have the low bit set */
} PoolPosition;

typedef struct {
    struct HandleChunk *first;
    PoolPosition at;
} HandlePool;

enum { CRITICAL_SLOTS = 4 };

/* One call of a native method. It lies on the native stack, so the collector leaves in place what it points at. */
typedef struct {
    Object *volatile critical[CRITICAL_SLOTS];
} NativeActivation;

typedef struct JniThread {
    JniEnvironment environment;
    HandlePool locals;
    VEC(PoolPosition) frames;     /* one for each PushLocalFrame */
    Object *exception;            /* pending for native code */
    NativeActivation *activation; /* the innermost; NULL at the base of an attached thread */
} JniThread;

void jni_visit_roots(RootVisitor *visit, void *context);
void jni_visit_weak_roots(RootVisitor *visit, void *context);
#endif
