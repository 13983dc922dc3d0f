/* What the parts of the type checker (JVMS 4.10.1) share. A failure leaves by longjmp, so no part checks a result. */
#ifndef KILN_CHECKER_H
#define KILN_CHECKER_H
#include <setjmp.h>

#include "vm/base/bitset.h"
#include "vm/base/layout.h"
#include "vm/classfile/bytecodes.h"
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
    TypeFrame *maps;
    uint32_t map_count;
    TypeFrame frame;         /* at the instruction being checked */
    bool locals_changed;     /* since the exception handlers were last checked */
    uint32_t next_range_bci; /* where a handler's range next starts, as of that check */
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
void stack_maps_read(Checker *k, const TypeFrame *initial);
const TypeFrame *stack_map_at(const Checker *k, int64_t bci); /* NULL if there is none */
bool frame_is_assignable(Checker *k, const TypeFrame *from, const TypeFrame *to);

/* instructions.c. Applies the instruction at frame.bci to the frame; returns whether control may fall through. */
bool check_instruction(Checker *k);
void push_type(Checker *k, Type type);  /* both slots of a wide one */
Type pop_type(Checker *k, Type wanted); /* returns what was there; TOP takes any one slot */
void require_constant(Checker *k, uint32_t index, uint32_t tag_bits);

/* members.c */
void check_field_instruction(Checker *k, const uint8_t *instruction);
void check_invoke_instruction(Checker *k, const uint8_t *instruction);
#endif
