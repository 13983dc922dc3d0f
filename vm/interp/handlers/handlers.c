/* Every instruction's handler, and the fused ones, which run two neighbouring instructions with no dispatch between.
 *
 * A fused handler stands in the first instruction only, so a jump to the second one, a slow path and the compilers see
 * nothing of it. There is one for each leader with each follower; both lists are the most frequent instructions in
 * the application benchmarks. */
#include "vm/interp/handlers/arithmetic.h"
#include "vm/interp/handlers/calls.h"
#include "vm/interp/handlers/jumps.h"

/* clang-format off */
#define TWINS(X, name) X(name) X(name##_profiling)
#define FOR_EACH_LEADER(X) \
    X(constant) X(move) X(int_add_constant) X(int_and_constant) X(int_to_long) X(length) X(loop) \
    X(get_field_REF) X(get_field_INT) X(get_field_BYTE) X(get_field_BOOLEAN) X(get_static_REF) X(get_static_BOOLEAN) \
    X(put_field_REF) X(put_field_INT) X(get_element_REF) X(get_element_INT) X(get_element_BYTE) \
    TWINS(X, check_cast) TWINS(X, instance_of) TWINS(X, if_INT_EQ_constant) TWINS(X, if_INT_NE_constant) \
    TWINS(X, if_INT_LT_constant) TWINS(X, if_INT_GE) TWINS(X, if_INT_NE) TWINS(X, if_REF_EQ_constant) \
    TWINS(X, if_REF_NE_constant)

#define TWINS_AFTER(X, leader, name) X(leader, name) X(leader, name##_profiling)
#define FOR_EACH_FOLLOWER(X, l) \
    X(l, constant) X(l, move) X(l, int_add_constant) X(l, int_and_constant) X(l, length) X(l, goto_loop) \
    X(l, get_field_REF) X(l, get_field_INT) X(l, get_field_BYTE) X(l, get_static_REF) X(l, put_field_REF) \
    X(l, put_field_INT) X(l, get_element_REF) X(l, get_element_INT) X(l, get_element_BYTE) \
    X(l, return_value) X(l, return_void) X(l, return_boolean) \
    X(l, call_direct_1) X(l, call_direct_2) X(l, call_direct_3) X(l, call_direct_MANY_ARGUMENTS) \
    TWINS_AFTER(X, l, call_virtual_1) TWINS_AFTER(X, l, call_virtual_2) TWINS_AFTER(X, l, check_cast) \
    TWINS_AFTER(X, l, if_INT_EQ_constant) TWINS_AFTER(X, l, if_INT_NE_constant) TWINS_AFTER(X, l, if_INT_LT) \
    TWINS_AFTER(X, l, if_INT_GE) TWINS_AFTER(X, l, if_INT_NE) TWINS_AFTER(X, l, if_REF_NE) \
    TWINS_AFTER(X, l, if_REF_EQ_constant) TWINS_AFTER(X, l, if_REF_NE_constant)
/* clang-format on */

#define AS_FUSED_HANDLER(leader, follower)                                   \
    static uint64_t op_##leader##_then_##follower(const Insn *ip, Value *fp) \
    {                                                                        \
        return do_##leader(ip, fp, op_##follower);                           \
    }
#define AS_FUSED_HANDLERS(leader) FOR_EACH_FOLLOWER(AS_FUSED_HANDLER, leader)
FOR_EACH_LEADER(AS_FUSED_HANDLERS)

#define AS_LEADER(leader) op_##leader,
#define AS_FOLLOWER(leader, follower) op_##follower,
#define AS_FUSED(leader, follower) op_##leader##_then_##follower,
#define AS_FUSED_ROW(leader) FOR_EACH_FOLLOWER(AS_FUSED, leader)
static Handler *const leaders[] = {FOR_EACH_LEADER(AS_LEADER)};
static Handler *const followers[] = {FOR_EACH_FOLLOWER(AS_FOLLOWER, any)};
static Handler *const fused[] = {FOR_EACH_LEADER(AS_FUSED_ROW)};

const FusedHandlers fused_handlers = {leaders, followers, fused, COUNT_OF(leaders), COUNT_OF(followers)};
