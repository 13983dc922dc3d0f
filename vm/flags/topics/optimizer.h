/* Rows of vm/flags/flag_table.h. */
/* clang-format off */
#define FOR_EACH_OPTIMIZER_FLAG(X) \
    X(BOOL,   Inline, true, 0, 1, "Inline calls") \
    X(INT,    MaxInlineSize, 35, 0, 1 << 16, "Most bytecode bytes of an inlined method") \
    X(INT,    FreqInlineSize, 325, 0, 1 << 16, "The same at a frequent call, of the paths that have run; a hot spot takes twice as many") \
    X(INT,    MaxInlineLevel, 15, 0, 100, "Most nested inlined calls") \
    X(INT,    InlineNodeBudget, 1200, 0, 1 << 20, "IR nodes that inlining may fill, best calls first") \
    X(INT,    HotInlineNodeBudget, 4000, 0, 1 << 20, "The same in a hot spot, which is a method that sampling finds the program in") \
    X(BOOL,   AssumeFinalFields, true, 0, 1, "Assume that final fields keep their values, until reflection or Unsafe could set them") \
    X(BOOL,   DoEscapeAnalysis, true, 0, 1, "Replace objects that do not escape by their fields") \
    X(STRING, DisablePasses, NULL, 0, 0, "Names of IR passes to skip, with commas between")
