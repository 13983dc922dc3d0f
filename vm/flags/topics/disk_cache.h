/* Rows of vm/flags/flag_table.h. */
/* clang-format off */
#define FOR_EACH_DISK_CACHE_FLAG(X) \
    X(BOOL,   UseDiskCache, true, 0, 1, "Keep code, profiles and classes between runs, under KILN_CACHE_DIR; off by default in JMH's forks and with WhiteBoxAPI") \
    X(SIZE,   DiskCacheSize, 512L << 20, 64L << 10, 1L << 40, "Largest size of the cache; what was used longest ago goes first") \
    X(BOOL,   TrainDiskCache, false, 0, 1, "Finish the compiles that are waiting before the VM ends, so that the cache has them") \
    X(STRING, Precompile, NULL, 0, 0, "Jars and folders of the class path to compile into the cache; the VM then exits. See kiln-aot") \
    X(BOOL,   PrintTrainingProgress, false, 0, 1, "Draw a progress bar for Precompile and TrainDiskCache") \
    X(BOOL,   PrintDiskCache, false, 0, 1, "At exit, print the cache's path, hits and misses") \
    X(BOOL,   UseClassLoaderShortcut, true, 0, 1, "Read most classes of the class path and the JDK's modules without running their loader's Java code") \
    X(STRING, AOTCache, NULL, 0, 0, "A cache file to read in place of the cache folder") \
    X(STRING, AOTCacheOutput, NULL, 0, 0, "A cache file to make from this run") \
    X(STRING, AOTMode, "auto", 0, 0, "auto; on: fail unless AOTCache can be used; off; record or create: HotSpot's two steps") \
    X(STRING, AOTConfiguration, NULL, 0, 0, "The file that AOTMode=record makes and AOTMode=create reads") \
    X(STRING, SharedArchiveFile, NULL, 0, 0, "Like AOTCache") \
    X(BOOL,   AutoCreateSharedArchive, false, 0, 1, "Make SharedArchiveFile if need be, and add to it") \
    X(STRING, ArchiveClassesAtExit, NULL, 0, 0, "Like AOTCacheOutput")
