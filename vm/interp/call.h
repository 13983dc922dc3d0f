/* Calling Java from C. Arguments are one Value each, the receiver first. The caller checks exception_pending. */
#ifndef KILN_CALL_H
#define KILN_CALL_H
#include "vm/thread/thread.h"

/* Connects libkiln-low.so to the runtime; before any class is loaded. */
void interpreter_init(void);
/* Sets the entries, countdowns and frame_slots of a new method whose other fields are filled. */
void method_init_entries(Method *method);
/* How many calls and loop iterations of a method pass before the JIT first hears of it; before any class is loaded. */
void interpreter_set_first_countdowns(int32_t calls, int32_t iterations);
/* Switch both entries of a translated method. */
void method_use_compiled(Method *method, uintptr_t register_entry);
void method_use_interpreter(Method *method);
bool method_is_compiled(const Method *method);

/* The field that a method only returns, so that a call of it needs no frame; otherwise NULL. */
Field *method_getter_field(const Method *method);

/* Resolves an instruction before it has run, but initialises no class and links nothing dynamic. Returns the variant
 * that it has now, or will have once its class is initialised; or VARIANT_UNRESOLVED. Leaves no exception pending. */
uint32_t insn_resolve_ahead(Thread *t, Method *method, uint32_t index);

/* Calls exactly this method, and initialises no class. No exception may be pending. */
Value java_call(Thread *t, Method *method, const Value *args);
/* Initialises the method's class first. */
Value java_call_static(Thread *t, Method *method, const Value *args);
/* Checks the receiver for null, and selects the method by its class. */
Value java_call_virtual(Thread *t, Method *method, const Value *args);
/* Initialises the class, allocates, and runs the constructor. `args` has no receiver. NULL if it throws. */
Object *java_construct(Thread *t, Method *constructor, const Value *args);

#define ARGS(...) ((const Value[]){__VA_ARGS__})
#define REF_VALUE(object) ((Value){.ref = (Object *)(object)})
#define INT_VALUE(number) ((Value){.bits = (uint32_t)(number)})
#define LONG_VALUE(number) ((Value){.j = (number)})
#define NO_VALUE ((Value){0})
#endif
