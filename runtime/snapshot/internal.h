/* What the files of runtime/snapshot share among themselves. */
#ifndef KILN_SNAPSHOT_INTERNAL_H
#define KILN_SNAPSHOT_INTERNAL_H
#include "vm/link/loader.h"
#include "vm/link/mirror.h"

/* In metadata; a NULL element ends each list. */
typedef struct {
    const Symbol **property_keys;           /* that were absent when a kept class looked */
    Method **refreshers;                    /* static methods that every restored VM calls first */
    int32_t call_countdown, loop_countdown; /* that all methods have */
} SnapshotFacts;
extern SnapshotFacts snapshot_facts;

/* for (Class *c = NULL; next_loaded_class(&c);) */
static inline bool next_loaded_class(Class **c)
{
    const Loader *keeper = *c ? (*c)->keeper->next : boot_loader;
    for (*c = *c ? (*c)->next_defined : NULL; !*c && keeper; keeper = keeper->next)
        *c = keeper->defined;
    return *c != NULL;
}

static inline Ref *static_reference(Thread *t, const char *class_name, const char *name)
{
    const Field *field = known_field(t, class_name, name);
    return &OBJECT_FIELD(Ref, field->owner->mirror, field->offset);
}

static inline Object *static_object(Thread *t, const char *class_name, const char *name)
{
    return ref_decode(*static_reference(t, class_name, name));
}

/* Says why the snapshot cannot be made. Making goes on, to find more, and fails in the end. */
void snapshot_complain(const char *format, ...) PRINTF_LIKE(1);

/* initialized_classes.c and contents.c: the lists that say what is in the snapshot. */
typedef struct {
    const char *owner, *names;
} NameList; /* the names are separated by spaces; a NULL owner ends a table */
extern const NameList initialized_classes[], forgotten_fields[], emptied_fields[], refreshing_methods[];
bool class_is_listed(const Class *c);
bool class_is_mended(const Class *c);
bool class_is_stocked(const char *module, const char *package);
bool property_is_read_in_each_run(const char *key);

/* reset.c */
bool class_stays_initialized(const Class *c);
/* In this order, with collections in between. Only the first runs Java code. */
void reset_collections(Thread *t);
void reset_classes(Thread *t);
void reset_methods(void);

/* property_reads.c */
void property_reads_watch(void);
const Symbol **property_reads_finish(void);

/* leftovers.c: complains of each kind of object that must not be in the snapshot, with the path that reaches it. */
void leftovers_check(void);

/* eligibility.c. NULL, or the option that needs an ordinary boot. The second needs the snapshot's metadata. */
const char *option_that_rules_out(void);
const char *property_that_rules_out(void);
#endif
