/* What the parts of the type checker (JVMS 4.10.1) share. A failure leaves by longjmp, so no part checks a result. */
#ifndef KILN_CHECKER_H
#define KILN_CHECKER_H
#include <setjmp.h>

#include "vm/base/bitset.h"
#include "vm/base/layout.h"
#include "vm/classfile/bytecodes.h"
#include "vm/classfile/handler_sweep.h"
#include "vm/link/class.h"

/* A verification type: one of these, or the address of the Symbol that names a class or an array. A long or double is
 * followed by a second slot of its own type, so that no instruction can take half of one. */
typedef uint32_t Type;
enum {
    TYPE_TOP, /* the first seven have their numbers in StackMapTable */
    TYPE_INT,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_LONG,
    TYPE_NULL,
    TYPE_UNINITIALIZED_THIS,
    TYPE_DOUBLE_REST,
    TYPE_LONG_REST,
    TYPE_ANY_REFERENCE, /* only ever asked for; initialised or not */
    TYPE_UNINITIALIZED, /* plus the bci of its `new` */
};

static inline bool type_is_wide(Type type)
{
    return type == TYPE_LONG || type == TYPE_DOUBLE;
}

static inline Type type_second_slot(Type wide)
{
    return wide == TYPE_LONG ? TYPE_LONG_REST : TYPE_DOUBLE_REST;
}

static inline bool type_is_second_slot(Type type)
{
    return type == TYPE_LONG_REST || type == TYPE_DOUBLE_REST;
}

static inline bool type_is_named(Type type)
{
    return type >= METADATA_BASE;
}

static inline Symbol *type_name(Type type)
{
    return FROM_LOW(Symbol, type);
}

static inline bool type_is_array(Type type)
{
    return type_is_named(type) && type_name(type)->text[0] == '[';
}

typedef struct {
    Type *locals, *stack;
    uint32_t local_count, stack_count; /* further locals are TOP */
    uint32_t bci;
    bool this_is_uninitialized;
} TypeFrame;

/* One slot of a stack map's locals. Maps share their beginnings, as they do in the class file. */
typedef struct MapLocal {
    const struct MapLocal *previous;
    Type type;
    uint32_t index : 31;
    bool has_uninitialized_this : 1; /* here or in an earlier slot */
} MapLocal;

static inline uint32_t map_local_count(const MapLocal *last)
{
    return last ? last->index + 1U : 0;
}

typedef struct {
    const MapLocal *last_local; /* NULL if it has none */
    Type *stack;
    uint32_t stack_count, bci;
    uint64_t suited_version; /* the last of the checker's locals that were assignable to these */
} StackMap;

static inline bool map_has_uninitialized_this(const StackMap *map)
{
    return map->last_local && map->last_local->has_uninitialized_this;
}

/* The types of a method descriptor; a field's descriptor has only a result. */
typedef struct {
    uint32_t count, slot_count;
    Type result; /* TOP for void */
    Type parameters[];
} Signature;

typedef struct {
    Thread *thread;
    Class *class;
    Arena *class_arena, *method_arena;
    const Signature **signatures; /* by the pool index of the descriptor */
    bool is_rejected;             /* by `reject` or `reject_format`, not for an unreadable table or a failure to load */
    jmp_buf on_failure;

    const Method *method;
    Type result;
    BitWord *instruction_starts;
    StackMap *maps;
    uint32_t map_count;
    TypeFrame frame;             /* at the instruction being checked */
    const MapLocal **map_locals; /* by slot, of the map that the frame went on from */
    const MapLocal **expanded;   /* scratch, by slot */
    uint32_t unchanged_count;    /* of the frame's first locals that are still that map's */
    uint64_t locals_version;     /* grows with any change of the frame but its stack; never 0 */
    HandlerSweep sweep;
    uint64_t handled_version; /* that the handlers which cover the sweep's bci are known to suit */
} Checker;

/* verify.c. The first throws VerifyError, the second ClassFormatError; the third leaves with what is pending. */
_Noreturn void reject(Checker *k, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void reject_format(Checker *k, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void checker_abandon(Checker *k);
const char *mnemonic(Checker *k, uint8_t op);
bool is_instruction_start(const Checker *k, int64_t bci);
void check_handlers(Checker *k);

/* types.c */
Type type_of_descriptor(const char *type);
Type type_of_class_constant(Checker *k, uint32_t index);
Type type_array_of(Checker *k, Type component);
Type type_component(Type array_of_references);
const Signature *signature_parse(Arena *arena, const Symbol *descriptor);
const Signature *signature_of_member(Checker *k, uint32_t index);
Class *type_load(Checker *k, Type named);
bool type_is_assignable_slow(Checker *k, Type from, Type to);

static inline bool type_is_assignable(Checker *k, Type from, Type to)
{
    return from == to || to == TYPE_TOP || type_is_assignable_slow(k, from, to);
}

/* stack_maps.c */
void stack_map_append(Checker *k, StackMap *map, Type local); /* both slots of a wide one */
void stack_maps_read(Checker *k, const StackMap *initial);
StackMap *stack_map_at(const Checker *k, int64_t bci); /* NULL if there is none */
/* The current frame, but with this stack. */
bool frame_is_assignable(Checker *k, const Type *stack, uint32_t stack_count, StackMap *to);

/* locals.c: nothing else changes the frame's locals. */
void local_set(Checker *k, uint32_t index, Type type);
void locals_replace(Checker *k, Type old, Type new);
void locals_continue_from(Checker *k, const StackMap *map);
bool locals_are_assignable(Checker *k, StackMap *map);

/* instructions.c. Applies the instruction at frame.bci to the frame; returns whether control may fall through. */
bool check_instruction(Checker *k);
void push_type(Checker *k, Type type);  /* both slots of a wide one */
Type pop_type(Checker *k, Type wanted); /* returns what was there; TOP takes any one slot */
void require_constant(Checker *k, uint32_t index, uint32_t tag_bits);

/* members.c */
void check_field_instruction(Checker *k, const uint8_t *instruction);
void check_invoke_instruction(Checker *k, const uint8_t *instruction);
#endif
