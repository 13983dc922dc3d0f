/* How a handler is written. It does the common case of one instruction and tail-calls the next handler; anything else
 * is a tail call to op_slow_path, so it needs no stack frame. It reaches its operands only through these macros. */
#ifndef KILN_HANDLER_H
#define KILN_HANDLER_H
#include "vm/code/profile.h"
#include "vm/interp/low.h"
#include "vm/interp/self.h"
#include "vm/link/dispatch.h"

#define INLINE static inline __attribute__((always_inline))

#define A fp[ip->a]
#define B fp[ip->b]
#define C fp[ip->c]
#define D fp[ip->d]
#define X (ip->x)
#define Y (ip->y)
#define CELL profile_cell(frame_method(fp), ip)

INLINE uint64_t dispatch(const Insn *ip, Value *fp)
{
    return FROM_LOW(Handler, __atomic_load_n(&ip->handler, __ATOMIC_ACQUIRE))(ip, fp);
}

#define NEXT (follower ? follower(ip + 1, fp) : dispatch(ip + 1, fp))
#define JUMP_TARGET(distance_bytes) ((const Insn *)((const char *)ip + (distance_bytes)))
#define SLOW_UNLESS(condition)           \
    do {                                 \
        if (UNLIKELY(!(condition)))      \
            return op_slow_path(ip, fp); \
    } while (0)

/* Whole slots are written, as a later copy of the slot could not be forwarded from a narrower store. */
INLINE Value int_value(int32_t number)
{
    return (Value){.bits = (uint32_t)number};
}

INLINE Value long_value(int64_t number)
{
    return (Value){.j = number};
}

INLINE Value float_value(float number)
{
    return int_value((Value){.f = number}.i);
}

INLINE Value double_value(double number)
{
    return (Value){.d = number};
}

/* Defines op_<name>, and lists it for handler_for. A fused handler calls do_<name> with the handler that follows. */
#define LISTED_HANDLER(name, op, kind, variant, is_profiling)                                         \
    INLINE uint64_t do_##name(const Insn *ip, Value *fp, Handler *follower);                          \
    static uint64_t op_##name(const Insn *ip, Value *fp)                                              \
    {                                                                                                 \
        return do_##name(ip, fp, NULL);                                                               \
    }                                                                                                 \
    static const HandlerEntry name##_entry __attribute__((used, section("handlers"), aligned(8))) = { \
        HANDLER_KEY(RC_##op, KIND_##kind, variant, is_profiling), op_##name};                         \
    INLINE uint64_t do_##name(UNUSED const Insn *ip, Value *fp, UNUSED Handler *follower)
#define HANDLER(name, op, kind, variant) LISTED_HANDLER(name, op, kind, variant, false)

/* Defines a handler and its profiling twin from one body, which may test `is_profiling`. */
#define PROFILED_HANDLER(name, op, kind, variant)                                                   \
    INLINE uint64_t either_##name(const Insn *ip, Value *fp, Handler *follower, bool is_profiling); \
    LISTED_HANDLER(name, op, kind, variant, false)                                                  \
    {                                                                                               \
        return either_##name(ip, fp, follower, false);                                              \
    }                                                                                               \
    LISTED_HANDLER(name##_profiling, op, kind, variant, true)                                       \
    {                                                                                               \
        return either_##name(ip, fp, follower, true);                                               \
    }                                                                                               \
    INLINE uint64_t either_##name(const Insn *ip, Value *fp, UNUSED Handler *follower, bool is_profiling)

/* Pops the frame and goes on in the caller. */
INLINE uint64_t return_value(const Value *fp, Value result)
{
    const Insn *call = FROM_LOW(const Insn, frame_header(fp)->call);
    Value *caller_fp = frame_header(fp)->caller_fp;
    caller_fp[call->a] = result;
    return dispatch(call + 2, caller_fp);
}

/* The method that the receiver selects, or NULL if its cache does not know yet. */
INLINE Method *probe_interface_method(const Object *receiver, Low resolved)
{
    ClassCacheEntry entry = class_cache_find(object_class(receiver), resolved);
    return LIKELY(entry.key == resolved) ? FROM_LOW(Method, entry.value) : NULL;
}
#endif
