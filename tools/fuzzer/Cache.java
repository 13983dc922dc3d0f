import java.util.*;

/** What is in kiln's disk cache when a program runs. */
enum Cache {
    OFF,
    /** What the same program left. */
    WARM,
    /** What another program with the same class names left. */
    FOREIGN;

    private static final long FOREIGN_SEED_OFFSET = 1_000_000_002L; // of the same language

    /** Half the foreign programs are unrelated; the others differ in one place, which tests the cache's keys harder. */
    Program forerunner(Program program, long seed, List<String> themes) {
        if (this != FOREIGN) return program;
        Program nearMiss = seed % 2 == 0 ? null : program.withOneEdit(new Random(seed));
        return nearMiss != null ? nearMiss : Program.of(seed + FOREIGN_SEED_OFFSET, themes).named(program.name());
    }

    @Override
    public String toString() {
        return name().toLowerCase();
    }
}
