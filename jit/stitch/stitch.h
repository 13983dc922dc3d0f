/* Tier 2: machine code that is stitched together from the interpreter's handlers, on the thread that asks for it.
 *
 * It runs on interpreter frames, writes the same profile, and takes over by becoming the handler of some instructions.
 * It assumes nothing that it does not check, so it is never invalid, and lasts as long as its method's class.
 * All but stitched_position need jit_lock, and none reaches a safepoint. */
#ifndef KILN_STITCH_H
#define KILN_STITCH_H
#include "vm/events/events.h"

/* In metadata, one for each method. */
typedef struct {
    uint32_t id;                    /* of its newest code; 0 while it has none */
    uint32_t version;               /* how often it has been stitched */
    uint32_t misses;                /* times that the code has met what its profile had not seen */
    Low register_entry, slot_entry; /* its adapters, which serve again each time that it loses or gets compiled code */
} Stitched;

/* Stitches a method that has a profile, in place of what it had. False if there is no room, or if it is too large. */
bool stitch_method(Method *method, Stitched *stitched);
void stitch_drop(Method *method, Stitched *stitched); /* frames that are in the code go on there */

/* These give a method adapters of its own, if it needs any: for calls from frames, and for calls from compiled code. */
void stitch_slot_entry(Method *method);
void stitch_register_entry(Method *method, Stitched *stitched);

void stitch_drop_unloaded(void); /* the world is stopped */

/* The method that stitched code at this address belongs to, and an instruction within 64 bytes of it, or NULL for an
 * adapter. False outside such code. A signal handler may call it. */
bool stitched_position(uintptr_t pc, Method **method, const Insn **ip);

/* For profilers, which set these two at start-up. */
extern bool stitch_keeps_inlined;
extern void (*stitch_adapter_observer)(const Method *method, uintptr_t address, uint32_t size_bytes);
enum { MAX_STITCHED_DEPTH = 4 };
/* The callees that are inlined at an address of stitched code, innermost first. Returns how many. Signal-safe too. */
uint32_t stitched_callees(uintptr_t pc, Method *callees[MAX_STITCHED_DEPTH]);
#endif
