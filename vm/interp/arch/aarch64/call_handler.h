/* See vm/interp/handlers/linkage.h. x30 is of no use to a handler, so a call from one does not tell GCC that it writes
 * it, which would give the handler a frame. */
#define IP_REGISTER "x0"
#define FP_REGISTER "x1"
#define RESULT_REGISTER "x2"
#define TARGET_REGISTER "x16"

#define CALL_FROM_HANDLER "adr x17, 1f\nstur w17, [x1, %[offset]]\nblr x16\n1:"
#define CALL_FROM_HANDLER_CLOBBERS                                                                                   \
    "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15", "x17", "x18", "x19", "x20",  \
        "x21", "x22", "x23", "x24", "x25", "x26", "x27", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", \
        "v10", "v11", "v12", "v13", "v14", "v15", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24",     \
        "v25", "v26", "v27", "v28", "v29", "v30", "v31"

#define CALL_FROM_ENTRY "adr x17, 1f\nstur w17, [x1, %[offset]]\nstr w17, %[copy]\nblr x16\n1:"
#define CALL_FROM_ENTRY_CLOBBERS CALL_FROM_HANDLER_CLOBBERS, "x30"
