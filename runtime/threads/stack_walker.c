/* java.lang.StackWalker. The walk stays on the native stack while Java code consumes it in batches. */
#include "runtime/threads/threads.h"

#include "vm/exception/exception.h"
#include "vm/interp/call.h"
#include "vm/interp/stack_walk.h"
#include "vm/link/java_string.h"
#include "vm/link/loader.h"

#define WALKER_CLASS "java/lang/StackStreamFactory$AbstractStackWalker"
#define CLASS_FRAME_OFFSET(name) KNOWN_OFFSET(t, "java/lang/ClassFrameInfo", name)
#define METHOD_FRAME_OFFSET(name) KNOWN_OFFSET(t, "java/lang/StackFrameInfo", name)

enum { MODE_CLASS_ONLY = 0x2, MODE_SHOW_HIDDEN = 0x20, MODE_LIVE_FRAMES = 0x100 };
/* ClassFrameInfo.flags is a MemberName's below, and the library's own above. */
enum { FRAME_CALLER_SENSITIVE = 0x100000, FRAME_HIDDEN = 0x400000, FRAME_MEMBER_BITS = 0xffffff };

/* Goes over the thread's own frames, or over a list of those of a suspended continuation. */
typedef struct {
    StackWalk walk;
    const JavaStack *end; /* the first stack outside the walker's scope */
    Arena *arena;
    VEC(CodePosition) listed;
    uint32_t listed_seen;
    bool is_listed;
    bool has_frame; /* one that Java code has not seen yet */
    CodePosition frame;
} Cursor;

static void advance(Cursor *cursor)
{
    if (!cursor->is_listed) {
        cursor->has_frame = stack_walk_next(&cursor->walk) && cursor->walk.stack != cursor->end;
        cursor->frame = (CodePosition){cursor->walk.method, cursor->walk.bci};
        return;
    }
    cursor->has_frame = cursor->listed_seen < cursor->listed.count;
    if (cursor->has_frame)
        cursor->frame = cursor->listed.items[cursor->listed_seen++];
}

/* The frames may be frozen or resumed at any time afterwards. */
static void list_continuation(Cursor *cursor, const Object *object)
{
    cursor->is_listed = true;
    cursor->listed.count = cursor->listed_seen = 0;
    Continuation *c = continuation_of(object);
    if (c) {
        continuation_claim(c);
        if (c->state == CONTINUATION_SUSPENDED && c->object == object)
            for (StackWalk walk = stack_walk_of(&c->stack); stack_walk_next(&walk);)
                VEC_PUSH(cursor->arena, cursor->listed, {walk.method, walk.bci});
        continuation_release(c);
    }
    advance(cursor);
}

static bool is_walker_frame(Thread *t, const Method *method)
{
    const Class *walker = KNOWN_CLASS(t, WALKER_CLASS), *owner = method->owner;
    return owner == walker || owner->super == walker || owner == KNOWN_CLASS(t, "java/lang/StackWalker");
}

static Object *new_resolved_method(Thread *t, const Method *method)
{
    Object *resolved = class_initialize(t, known.ResolvedMethodName) ? object_new(t, known.ResolvedMethodName) : NULL;
    if (resolved) {
        OBJECT_FIELD(Low, resolved, offsets.ResolvedMethodName_vmtarget) = LOW(method);
        object_set_ref(resolved, KNOWN_OFFSET(t, "java/lang/invoke/ResolvedMethodName", "vmholder"),
                       method->owner->mirror);
    }
    return resolved;
}

static const Method *method_of_frame(Thread *t, const Object *frame)
{
    const Object *resolved = object_get_ref(frame, CLASS_FRAME_OFFSET("classOrMemberName"));
    return FROM_LOW(Method, OBJECT_FIELD(Low, resolved, offsets.ResolvedMethodName_vmtarget));
}

static bool fill_frame(Thread *t, Object *frame, CodePosition position, jint mode)
{
    const Method *method = position.method;
    Object *subject = mode & MODE_CLASS_ONLY ? method->owner->mirror : new_resolved_method(t, method);
    if (!subject)
        return false;
    object_set_ref(frame, CLASS_FRAME_OFFSET("classOrMemberName"), subject);
    int32_t *frame_flags = &OBJECT_FIELD(int32_t, frame, CLASS_FRAME_OFFSET("flags"));
    *frame_flags = (*frame_flags & ~FRAME_MEMBER_BITS) | method->access |
                   (method_is_hidden(method) ? FRAME_HIDDEN : 0) |
                   (method->flags & METHOD_CALLER_SENSITIVE ? FRAME_CALLER_SENSITIVE : 0);
    if (!(mode & MODE_CLASS_ONLY))
        OBJECT_FIELD(int32_t, frame, METHOD_FRAME_OFFSET("bci")) = position.bci < 0 ? 0 : position.bci;
    return true;
}

/* Returns how many frames it filled. */
static jint fill_batch(Thread *t, Cursor *cursor, jint mode, jobjectArray frames, jint start, jint end)
{
    jint index = start;
    for (; cursor->has_frame && index < end; advance(cursor)) {
        if (method_is_hidden(cursor->frame.method) && !(mode & MODE_SHOW_HIDDEN))
            continue;
        if (!fill_frame(t, array_get_ref((Array *)jni_object(frames), index++), cursor->frame, mode))
            break;
    }
    return index - start;
}

JVM_ENTRY jobject JVM_CallStackWalk(JNIEnv *env, jobject walker, jint mode, jint skip_count, jobject scope,
                                    jobject continuation, jint buffer_size, jint start, jobjectArray frames)
{
    ENTER_VM(env);
    if (mode & MODE_LIVE_FRAMES) {
        throw_new(t, JAVA_LANG("UnsupportedOperationException"), "kiln does not support LiveStackFrame");
        return NULL;
    }
    HOLD_UNLOADED_METADATA;
    SCOPED_ARENA(arena);
    const Continuation *last = continuation_in_scope(t, jni_object(scope));
    Cursor cursor = {.walk = stack_walk_begin(t), .end = last ? &last->stack : NULL, .arena = &arena};
    if (continuation)
        list_continuation(&cursor, jni_object(continuation));
    else
        advance(&cursor);
    while (!continuation && cursor.has_frame && is_walker_frame(t, cursor.frame.method))
        advance(&cursor);
    for (jint i = 0; i < skip_count && cursor.has_frame; i++)
        advance(&cursor);

    jint count = fill_batch(t, &cursor, mode, frames, start, buffer_size);
    if (exception_pending(t))
        return NULL;
    Method *consume = KNOWN_METHOD(t, WALKER_CLASS, "doStackWalk", "(JIIII)Ljava/lang/Object;");
    Value result = java_call(t, consume,
                             ARGS(REF_VALUE(jni_object(walker)), LONG_VALUE((intptr_t)&cursor), INT_VALUE(skip_count),
                                  INT_VALUE(count), INT_VALUE(start), INT_VALUE(start + count)));
    return exception_pending(t) ? NULL : jni_local(t, result.ref);
}

/* The library has checked that the anchor is this thread's, and that its walk is still open. */
JVM_ENTRY jint JVM_MoreStackWalk(JNIEnv *env, UNUSED jobject walker, jint mode, jlong anchor, UNUSED jint last_count,
                                 jint buffer_size, jint start, jobjectArray frames)
{
    ENTER_VM(env);
    return fill_batch(t, (Cursor *)(intptr_t)anchor, mode, frames, start, buffer_size);
}

JVM_ENTRY void JVM_SetStackWalkContinuation(JNIEnv *env, UNUSED jobject walker, jlong anchor,
                                            UNUSED jobjectArray frames, jobject continuation)
{
    ENTER_VM(env);
    list_continuation((Cursor *)(intptr_t)anchor, jni_object(continuation));
}

JVM_ENTRY void JVM_ExpandStackFrameInfo(JNIEnv *env, jobject handle)
{
    ENTER_VM(env);
    Object *frame = jni_object(handle);
    const Method *method = method_of_frame(t, frame);
    Object *name = string_of_symbol(t, method->name);
    Object *descriptor = name ? string_of_symbol(t, method->descriptor) : NULL;
    if (!descriptor)
        return;
    object_set_ref(frame, METHOD_FRAME_OFFSET("name"), name);
    if (!object_get_ref(frame, METHOD_FRAME_OFFSET("type"))) /* it may be a MethodType by now */
        object_set_ref(frame, METHOD_FRAME_OFFSET("type"), descriptor);
}

JVM_ENTRY void JVM_InitStackTraceElement(JNIEnv *env, jobject element, jobject handle)
{
    ENTER_VM(env);
    const Object *frame = jni_object(handle);
    int32_t bci = OBJECT_FIELD(int32_t, frame, METHOD_FRAME_OFFSET("bci"));
    stack_trace_fill_element(t, jni_object(element), method_of_frame(t, frame), bci);
}
