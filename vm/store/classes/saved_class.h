/* Application classes in the store: each is parsed and verified once, and each of its methods translated once
 * (docs/classes.md). The key is the hash of the class file, so the class's loader still reads that in every run, and
 * nothing that Java can see changes. Nothing here reaches a safepoint, but for the parser's errors. */
#ifndef KILN_SAVED_CLASS_H
#define KILN_SAVED_CLASS_H
#include "vm/classfile/parser.h"

/* Of a class that came from the store, or is on its way there. */
typedef struct SavedClass {
    Hash key;
    Bytes verdict;              /* vm/verify/verdict.h */
    struct RegisterCode **code; /* by the method's position; NULL if the class was parsed in this run */
} SavedClass;

/* As classfile_parse, and sets the draft's `saved`. */
bool saved_class_parse(Thread *t, Arena *arena, const ParseRequest *request, Hash content, ParsedClass *result);
void saved_class_adopt_code(Class *c); /* once the class has its final address */

static inline bool class_is_from_store(const Class *c)
{
    return c->saved && c->saved->code;
}

static inline struct RegisterCode *saved_code_of(const Method *method)
{
    const Class *c = method->owner;
    return class_is_from_store(c) ? c->saved->code[method - c->methods] : NULL;
}

/* Both do nothing for a class that is not to be saved. The code must not have run yet. */
void saved_class_add_code(const Method *method, const struct RegisterCode *code);
void saved_class_add_verdict(const Class *c, Bytes verdict);

void saved_classes_finish(int64_t run_millis); /* as the VM ends */
#endif
