import java.util.*;

/** A way to run programs. */
enum Mode {
    /** The reference. HotSpot's compilers leave out the messages of some exceptions, so it only interprets; so does
     *  its interpreter for the pairs of instructions that it fuses. */
    HOTSPOT("-Xint -XX:-RewriteFrequentPairs -XX:+UseSerialGC -XX:-UsePerfData"),
    XINT("-Xint"),
    /** Stitching is cheap, so it takes the harness and the JDK too. */
    TIER2("-Xbatch -XX:TieredStopAtLevel=2 -XX:Tier0ProfilingThreshold=1 -XX:Tier2InvocationThreshold=3 -XX:Tier2MissThreshold=1 "
          + "-XX:CollectEvery=499"),
    TIER3(Mode.COMPILING + "-XX:TieredStopAtLevel=3 -XX:Tier3InvocationThreshold=110 -XX:Tier3BackEdgeThreshold=400"),
    TIER4(Mode.TIER4_ALONE + " -XX:+StressHotSpots"),
    STRESS(Mode.TIER4_ALONE + " -XX:DeoptimizeEvery=211 -XX:CollectEvery=499"),
    /** Not run by default, as it compiles everything twice. */
    TIERED(Mode.COMPILING + "-XX:Tier3InvocationThreshold=10 -XX:Tier3BackEdgeThreshold=100 " + Mode.TIER4_THRESHOLDS),
    /** Only without -Xbatch does kiln keep records of its compiles, and install their code early in the next run. */
    BACKGROUND(Mode.TIER4_ALONE + " -XX:+BackgroundCompilation -Dpause=true");

    static final List<Mode> DEFAULT = List.of(XINT, TIER2, TIER3, TIER4, STRESS);
    static final List<Mode> DEFAULT_WITH_CACHE = List.of(XINT, TIER3, TIER4, BACKGROUND);

    /** Only a program's `hot` methods cost GCC's time; all else is interpreted or inlined into them. */
    private static final String COMPILING = "-XX:CompileCommand=quiet -XX:CompileCommand=compileonly,Seed*::hot* "
        + "-XX:CompileCommand=dontinline,*::opaque* -XX:CompileCommand=dontinline,*::hotOpaque* "
        + "-Xbatch -XX:HotSpotSampleInterval=0 -XX:+VerifyIR -XX:Tier0ProfilingThreshold=2 -XX:Tier2InvocationThreshold=3 ";
    private static final String TIER4_THRESHOLDS = "-XX:Tier4InvocationThreshold=80 -XX:Tier4BackEdgeThreshold=400";
    private static final String TIER4_ALONE = COMPILING + "-XX:-TieredCompilation " + TIER4_THRESHOLDS;

    private final List<String> flags;

    Mode(String flags) {
        this.flags = List.of(flags.split(" "));
    }

    List<String> command(Options options) {
        List<String> command = new ArrayList<>(this == HOTSPOT ? List.of(System.getProperty("java.home") + "/bin/java") : options.kiln);
        command.addAll(flags);
        if (this != HOTSPOT && options.cache == Cache.OFF) command.add("-XX:-UseDiskCache");
        if (this != HOTSPOT) command.addAll(options.flags);
        return command;
    }

    @Override
    public String toString() {
        return name().toLowerCase();
    }
}
