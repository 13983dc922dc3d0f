/* What a sample of CPU time found its thread doing. The label ends the sample's stack. */
#ifndef KILN_ACTIVITY_H
#define KILN_ACTIVITY_H

/* clang-format off */
/*    name         label            whether it joins the frame above it */
#define FOR_EACH_ACTIVITY(X) \
    X(INTERPRETER, "[interpreter]", true) \
    X(TIER_2,      "[tier 2]",      true) \
    X(TIER_3,      "[tier 3]",      true) \
    X(TIER_4,      "[tier 4]",      true) \
    X(VM,          "[VM]",          false) \
    X(NATIVE,      "[native]",      false) \
    X(GC,          "[GC]",          false) \
    X(COMPILER,    "[compiler]",    false)
/* clang-format on */

#define AS_ACTIVITY(name, ...) ACTIVITY_##name,
typedef enum { FOR_EACH_ACTIVITY(AS_ACTIVITY) ACTIVITY_COUNT } Activity;
extern const char *const activity_labels[ACTIVITY_COUNT];
#endif
