/* Rows of vm/flags/flag_table.h. */
/* clang-format off */
#define FOR_EACH_LOGS_FLAG(X) \
    X(BOOL,   PrintGC, false, 0, 1, "Print a line for each collection (-verbose:gc)") \
    X(BOOL,   PrintClassLoading, false, 0, 1, "Print a line for each class loaded (-verbose:class)") \
    X(STRING, GCLog, "stdout", 0, 0, "Where PrintGC writes: stdout, stderr or a file (-Xlog:gc:FILE)") \
    X(STRING, ClassLoadingLog, "stdout", 0, 0, "The same for PrintClassLoading (-Xlog:class+load:FILE)") \
    X(STRING, EventLog, NULL, 0, 0, "Write every event to this file as JSON Lines; %p is the process id, %t the time") \
    X(STRING, EventLogOmit, NULL, 0, 0, "Kinds of event to leave out of EventLog, with commas") \
    X(BOOL,   LogCompilation, false, 0, 1, "Write compilations to LogFile in HotSpot's XML, for JITWatch and JMH") \
    X(STRING, LogFile, "hotspot_pid%p.log", 0, 0, "Where LogCompilation writes") \
    X(BOOL,   PrintAssembly, false, 0, 1, "Print the machine code of each method; CompileCommand=print picks some") \
    X(STRING, PrintAssemblyOptions, NULL, 0, 0, "The syntax on x86-64: att or intel") \
    X(STRING, PrintIR, NULL, 0, 0, "What to print of each compilation: PASS, before:PASS, build, all, registers, c or vectorizer, with commas") \
    X(STRING, PrintIRFilter, NULL, 0, 0, "The methods that PrintIR prints, as patterns like a.B::run* with commas") \
    X(STRING, PrintIRFormat, "text", 0, 0, "text, or dot for Graphviz") \
    X(STRING, PrintIRFile, "stdout", 0, 0, "Where PrintIR writes: stdout, stderr or a file") \
    X(STRING, PrintProfile, NULL, 0, 0, "At exit, print the profiles of these methods, given as in PrintIRFilter") \
    X(BOOL,   PrintMethodData, false, 0, 1, "At exit, print every profile") \
    X(BOOL,   PrintCodeCache, false, 0, 1, "At exit, print how full the code cache is") \
    X(BOOL,   CITime, false, 0, 1, "At exit, print the time of each pass and of the other steps of compilation") \
    X(BOOL,   PrintCompilation, false, 0, 1, "Print a line when code is installed or made not entrant") \
    X(BOOL,   PrintInlining, false, 0, 1, "Print each inlining decision") \
    X(BOOL,   PrintEliminateAllocations, false, 0, 1, "Print each allocation that is removed, or moved to rarer paths") \
    X(BOOL,   PrintDeoptimization, false, 0, 1, "Print a line for each frame that is deoptimized")
