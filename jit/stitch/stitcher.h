/* The state of stitching one method, shared by the files that do it.
 *
 * Only what the profile has seen is stitched, the likeliest path first. Anything else is a *miss*: it leaves for the
 * interpreter's handler of that instruction, on the same frame, and is counted. Control comes back at an *entry*, an
 * instruction whose handler is stitched code. */
#ifndef KILN_STITCHER_H
#define KILN_STITCHER_H
#include "jit/stitch/assembler.h"
#include "vm/code/profile.h"

enum { TRACE_ENDS = 0 }; /* in place of the instruction to go on with, which is never the first */

/* Slots here are those of the stitched method's frame; an inlined method's lie above its end. */
typedef struct {
    uint32_t in_a, in_b; /* the slots whose values these registers have, or NO_SLOT */
    bool a_is_unsaved;   /* its slot is stale, as only the next instruction reads it */
    uint64_t objects;    /* a bit for each of the first slots that is not null */
} Known;

/* The stitched method, or one that is being inlined. */
typedef struct {
    Method *method;
    const RegisterCode *code;
    uint32_t depth;            /* 0 for the stitched method */
    uint32_t first_slot;       /* of its frame */
    const uint32_t *arguments; /* if inlined, the slots where they stay */
} Scope;

/* An edge whose code is yet to come. */
typedef struct {
    Label label;
    uint32_t target;
    uint32_t *counter; /* or NULL */
    Known known;
} Edge;

typedef enum { EXIT_SLOW, EXIT_MISS } ExitReason;

typedef struct {
    Label label;
    uint32_t index;
    ExitReason reason;
    uint32_t unsaved_slot; /* in a; or NO_SLOT */
} PendingExit;

typedef struct {
    uint32_t index, offset;
    bool is_entry;
} Place;

/* The code of an inlined callee, by its offsets. */
typedef struct {
    Low callee;
    uint32_t start, end;
} Inlined;

typedef struct {
    Assembler as;
    Method *method;
    uint32_t *miss_counter;
    bool is_early; /* one of its first versions, which bet on the profiles of callees growing */
    bool *is_join;
    Label *join_labels;
    uint64_t lasting_objects; /* Known.objects that hold everywhere */
    VEC(Edge) edges;
    VEC(PendingExit) exits;
    VEC(Place) places;    /* ascending by offset */
    VEC(Inlined) inlined; /* each after those inside it */

    uint32_t index; /* of the method's instruction that is being stitched */
    Known known;
    /* Inlined code misses by making the real call, so it must not once it has had an effect. */
    bool has_effect, inlining_fails;
    bool lacks_profile; /* is why inlining has failed */
    int32_t inlining_budget;
} Stitcher;

/* trace.c */
void stitch_all_traces(Stitcher *s);
uint32_t stitch_insn(Stitcher *s, const Scope *scope, uint32_t index); /* returns the one to go on with */
/* Runs a handler's stencil on the operands in registers. */
void stitch_handler(Stitcher *s, const Scope *scope, const Stencil *stencil, Filling holes);
bool may_name_class(const Stitcher *s, const Class *c); /* it lives as long as this code does */

/* edges.c */
void stitch_switch(Stitcher *s, const Scope *scope, uint32_t index);
/* Goes on along the likelier edge, whose target it returns. `other` gets a label if the second has been seen too. */
uint32_t stitch_branch(Stitcher *s, const Scope *scope, uint32_t index, Edge *other);

/* calls.c */
bool stitch_call(Stitcher *s, const Scope *scope, uint32_t index); /* false if the trace ends there */

/* inline.c. Leaves the result in a, and no trace if it returns false. */
bool stitch_inlined(Stitcher *s, const Scope *scope, Method *callee, const uint32_t *arguments, uint32_t first_slot);

/* shortcuts.c. Likewise. `arguments` has room for one more. */
bool stitch_native(Stitcher *s, const Method *callee, const uint32_t *arguments);
bool stitch_lambda(Stitcher *s, const Scope *scope, const Insn *insn, uint32_t *arguments);

/* registers.c */
void glue(Stitcher *s, Glue which, Filling holes);
uint32_t frame_slot(const Scope *scope, uint32_t slot);
void load_a(Stitcher *s, uint32_t slot);
void load_b(Stitcher *s, uint32_t slot);
void load_c(Stitcher *s, uint32_t slot);
void copy_slot(Stitcher *s, uint32_t from, uint32_t to); /* to a slot that Known has nothing on */
void save_a(Stitcher *s);
bool is_object(const Stitcher *s, uint32_t slot);
void note_object(Stitcher *s, uint32_t slot, bool is_object);
void note_written(Stitcher *s, uint32_t slot, bool is_object); /* its new value is in a, and unsaved */
void require_object_in_b(Stitcher *s, const Scope *scope, ExitReason reason);
/* Ends an instruction that has left its result, if it has one, in a. */
void finish_insn(Stitcher *s, const Scope *scope, uint32_t index);
void forget_registers(Stitcher *s);
Label exit_label(Stitcher *s, const Scope *scope, ExitReason reason);
void stitch_exit(Stitcher *s, const Scope *scope, ExitReason reason); /* in line */
void stitch_pending_exits(Stitcher *s);
#endif
