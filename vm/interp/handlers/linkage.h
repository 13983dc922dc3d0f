/* How control enters and leaves a frame.
 *
 * CPUs predict a return well only if it pairs with a call instruction. So tier 2 and the entries use one, and note its
 * return address in the frame's header. The native stack does not grow, and nothing but speed depends on the pairing.
 */
#ifndef KILN_HANDLERS_LINKAGE_H
#define KILN_HANDLERS_LINKAGE_H
#include "vm/interp/low.h"
#include "vm/interp/self.h"
#include "vm/link/dispatch.h"

#ifdef __aarch64__
#include "vm/interp/arch/aarch64/call_handler.h"
#else
#include "vm/interp/arch/x86_64/call_handler.h"
#endif

#define INLINE static inline __attribute__((always_inline))

INLINE Handler *handler_of(const Insn *ip)
{
    return FROM_LOW(Handler, __atomic_load_n(&ip->handler, __ATOMIC_ACQUIRE));
}

INLINE uint64_t dispatch(const Insn *ip, Value *fp)
{
    return handler_of(ip)(ip, fp);
}

INLINE const Insn *slot_entry_of(const Method *method)
{
    return atomic_load_explicit(&method->slot_entry, memory_order_acquire);
}

typedef struct {
    Value *fp; /* of the frame that has ended */
    Value result;
} Returned;

#define DECLARE_CALL_REGISTERS(handler, ip, fp)                 \
    Handler *loaded = handler;                                  \
    register Handler *target __asm__(TARGET_REGISTER) = loaded; \
    register const Insn *ip_in __asm__(IP_REGISTER) = ip;       \
    register Value *fp_in __asm__(FP_REGISTER) = fp;            \
    register uint64_t result __asm__(RESULT_REGISTER)
#define CALL_REGISTERS "+r"(target), "+r"(ip_in), "+r"(fp_in), "=&r"(result)
enum { RETURN_ADDRESS_OFFSET = (int)offsetof(FrameHeader, return_address) - (int)sizeof(FrameHeader) };

/* For a handler that has no native frame, and keeps nothing but these results across the call. */
INLINE Returned call_from_handler(const Insn *ip, Value *fp)
{
    DECLARE_CALL_REGISTERS(handler_of(ip), ip, fp);
    __asm__ volatile(CALL_FROM_HANDLER:CALL_REGISTERS
                     : [offset] "i"(RETURN_ADDRESS_OFFSET)
                     : CALL_FROM_HANDLER_CLOBBERS, "cc", "memory");
    return (Returned){fp_in, {result}};
}

/* For the function whose local `entry` is. That must also make an ordinary call, or GCC would not align its frame. */
INLINE uint64_t call_from_entry(Entry *entry, Handler *handler, const Insn *ip, Value *fp)
{
    DECLARE_CALL_REGISTERS(handler, ip, fp);
    __asm__ volatile(CALL_FROM_ENTRY
                     : CALL_REGISTERS, "+r"(self), [copy] "=m"(entry->return_address)
                     : [offset] "i"(RETURN_ADDRESS_OFFSET)
                     : CALL_FROM_ENTRY_CLOBBERS, "cc", "memory");
    return result;
}

INLINE uint64_t return_by_dispatch(const Value *fp, Value result)
{
    const Insn *call = FROM_LOW(const Insn, frame_header(fp)->call);
    Value *caller_fp = frame_header(fp)->caller_fp;
    caller_fp[call->a] = result;
    return dispatch(call + 2, caller_fp);
}

/* Pops the frame and goes on in the caller. */
INLINE uint64_t return_value(Value *fp, Value result)
{
    Low return_address = frame_header(fp)->return_address;
    return return_address ? op_return_to(return_address, fp, result) : return_by_dispatch(fp, result);
}

/* The method that the receiver selects, or NULL if its cache does not know yet. */
INLINE Method *probe_interface_method(const Object *receiver, Low resolved)
{
    ClassCacheEntry entry = class_cache_find(object_class(receiver), resolved);
    return LIKELY(entry.key == resolved) ? FROM_LOW(Method, entry.value) : NULL;
}
#endif
