/* The macros of vm/interp/handlers/handler.h for stencils: operands are registers and holes that the linker would fill.
 *
 * Tier 2 makes null checks and writes profiles with glue, so that it can leave out what it knows already. */
#ifndef KILN_STENCILS_OPERANDS_H
#define KILN_STENCILS_OPERANDS_H
#include "jit/stitch/stencil.h"
#include "vm/code/profile.h"
#include "vm/interp/handlers/linkage.h"

#ifdef __aarch64__
#include "jit/stitch/stencils/arch/aarch64/assembly.h"
#else
#include "jit/stitch/stencils/arch/x86_64/assembly.h"
#endif

/* GCC takes an address to lie between 0 and 2 GB and folds it into instructions. Any other number needs an asm. */
extern char hole_x[], hole_y[], hole_z[];
#define ADDRESS_HOLE(name) ((uintptr_t)hole_##name)
#define NUMBER_HOLE(name)                                        \
    ({                                                           \
        int32_t number;                                          \
        __asm__(LOAD_NUMBER_HOLE("hole_" #name) : "=r"(number)); \
        number;                                                  \
    })

/* fp and a are where a handler has fp, and where a call leaves its result. The cold ones are kept off the straight
 * path.
 */
uint64_t hole_next(Value b, Value *fp, Value a);
uint64_t hole_next_with_c(Value b, Value *fp, Value a, Value c);
__attribute__((cold)) uint64_t hole_jump(Value b, Value *fp, Value a), hole_slow(Value b, Value *fp, Value a);

/* make_stencils.py puts this in the place of each jump to op_return_to. */
__asm__(".macro return_to\n" RETURN_TO "\n.endm");

#define STENCIL_PARAMETERS UNUSED Value b, UNUSED Value *fp, UNUSED Value a, UNUSED Value c
#define HANDLER_PARAMETERS STENCIL_PARAMETERS, UNUSED int32_t x
#define HANDLER_ARGUMENTS b, fp, a, c, x

#define A a
#define B b
#define C c
#define X x
#define Y NUMBER_HOLE(y)
#define X_LOW ADDRESS_HOLE(x)
#define DISPLAY_INDEX (ADDRESS_HOLE(z) - 1)
#define INSTANCE_BYTES ADDRESS_HOLE(z)
#define METHOD ((Method *)hole_z)
#define CELL ((ProfileCell *)hole_z)

#define NEXT hole_next(b, fp, a)
#define JUMP hole_jump(b, fp, a)
#define SLOW hole_slow(b, fp, a)
#define RETURN(result)                                                                                     \
    (LIKELY(frame_header(fp)->return_address) ? op_return_to(frame_header(fp)->return_address, fp, result) \
                                              : op_return_by_dispatch(0, fp, result))
#define SLOW_IF_B_IS_NULL() ((void)0)

/* make_stencils.py finds the key of stencil_<name> as the value of the symbol key_<name>. */
#define STENCIL_KEY_IS(name, key)                       \
    __attribute__((used)) static void note_##name(void) \
    {                                                   \
        __asm__(".set key_" #name ", %c0" ::"i"(key));  \
    }
#define STENCIL(name, key)    \
    STENCIL_KEY_IS(name, key) \
    uint64_t stencil_##name(STENCIL_PARAMETERS)

#define HANDLER(name, op, kind, variant)                             \
    INLINE uint64_t do_##name(HANDLER_PARAMETERS);                   \
    STENCIL(name, STENCIL_KEY(RC_##op, KIND_##kind, variant, false)) \
    {                                                                \
        return do_##name(b, fp, a, c, NUMBER_HOLE(x));               \
    }                                                                \
    INLINE uint64_t do_##name(HANDLER_PARAMETERS)

#define PROFILED_HANDLER(name, op, kind, variant)                         \
    INLINE uint64_t either_##name(HANDLER_PARAMETERS, bool is_profiling); \
    HANDLER(name, op, kind, variant)                                      \
    {                                                                     \
        return either_##name(HANDLER_ARGUMENTS, false);                   \
    }                                                                     \
    INLINE uint64_t either_##name(HANDLER_PARAMETERS, bool is_profiling)
#endif
