/* The macros of handler.h as the interpreter has them: operands are read from the instruction and the frame.
 * jit/stitch/stencils/operands.h defines the same for tier 2. */
#ifndef KILN_HANDLERS_OPERANDS_H
#define KILN_HANDLERS_OPERANDS_H
#include "vm/code/profile.h"
#include "vm/interp/handlers/linkage.h"

/* A fused handler passes the handler that follows. */
#define HANDLER_PARAMETERS UNUSED const Insn *ip, UNUSED Value *fp, UNUSED Handler *follower
#define HANDLER_ARGUMENTS ip, fp, follower

#define A fp[ip->a]
#define B fp[ip->b]
#define C fp[ip->c]
#define D fp[ip->d]
#define X (ip->x)
#define Y (ip->y)
#define X_LOW ((Low)ip->x)
#define DISPLAY_INDEX (ip->d)
#define INSTANCE_BYTES (FROM_LOW(Class, X_LOW)->instance_bytes)
#define METHOD frame_method(fp)
#define CELL profile_cell(METHOD, ip)

#define JUMP_TARGET(distance_bytes) ((const Insn *)((const char *)ip + (distance_bytes)))
#define NEXT (follower ? follower(ip + 1, fp) : dispatch(ip + 1, fp))
#define JUMP dispatch(JUMP_TARGET(Y), fp)
#define SLOW op_slow_path(ip, fp)
#define RETURN(result) return_value(fp, result)
#define SLOW_IF_B_IS_NULL() SLOW_UNLESS(B.ref)

/* Defines op_<name>, and lists it for handler_for. */
#define LISTED_HANDLER(name, op, kind, variant, is_profiling)                                         \
    INLINE uint64_t do_##name(HANDLER_PARAMETERS);                                                    \
    static uint64_t op_##name(const Insn *ip, Value *fp)                                              \
    {                                                                                                 \
        return do_##name(ip, fp, NULL);                                                               \
    }                                                                                                 \
    static const HandlerEntry name##_entry __attribute__((used, section("handlers"), aligned(8))) = { \
        HANDLER_KEY(RC_##op, KIND_##kind, variant, is_profiling), op_##name};                         \
    INLINE uint64_t do_##name(HANDLER_PARAMETERS)
#define HANDLER(name, op, kind, variant) LISTED_HANDLER(name, op, kind, variant, false)

#define PROFILED_HANDLER(name, op, kind, variant)                         \
    INLINE uint64_t either_##name(HANDLER_PARAMETERS, bool is_profiling); \
    LISTED_HANDLER(name, op, kind, variant, false)                        \
    {                                                                     \
        return either_##name(HANDLER_ARGUMENTS, false);                   \
    }                                                                     \
    LISTED_HANDLER(name##_profiling, op, kind, variant, true)             \
    {                                                                     \
        return either_##name(HANDLER_ARGUMENTS, true);                    \
    }                                                                     \
    INLINE uint64_t either_##name(HANDLER_PARAMETERS, bool is_profiling)
#endif
