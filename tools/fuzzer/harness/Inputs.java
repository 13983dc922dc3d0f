/**
 * The values that a program reads, drawn anew for each round. In the warm rounds most are tame: in range, not null, of
 * few classes. After that each is wild now and then, which breaks what the compiler has guessed.
 */
public class Inputs extends Model {
    static final int WARM_ROUNDS = 130, ROUNDS = 175;
    private static final int[] LENGTHS = {16, 19, 41, 77};
    private static final long[] EDGES = {0, 1, -1, 2, 31, 32, 63, 64, 127, 128, -128, -129, 255, 256, 32767, -32768, 65535,
        1 << 30, Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 32, 1L << 53, Long.MAX_VALUE, Long.MIN_VALUE};
    private static final double[] REAL_EDGES = {0.0, -0.0, 0.5, -0.5, 1, -1, 2.5, 0.49999999999999994, 0x1p31, -0x1p31, 0x1p63, -0x1p63,
        1e-310, 1e-40, 1e300, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    private static final String[] TEXTS = {"kiln fires clay", "kiln fires clax", "abcabcabd", "caf\u00e9 au lait \u00ff",
        "the quick brown fox jumps over the lazy dog, and then over the kiln", // those that follow are wild
        "", "a", "\u20ac 12 for \u0161 and a", "kiln \ud83d\udd25 fires", "the quick brown fox jumps over the lazy \u0434og", null};
    private static final int TAME_TEXTS = 5;

    /** Of every watched array; at least 16. */
    public static int length;
    public static int round = -1;
    /** Any values. */
    public static int a, b;
    public static long l;
    public static float f;
    public static double d;
    /** When tame, n is in 0..length - 8, k and m in 0..3, z not 0. Only k and z are ever far from those. */
    public static int n, k, m, z;
    /** Only `coin` is true in a tame round. */
    public static boolean coin, rare, rare2;
    /** When wild, `other` is `cell` or null. */
    public static Cell cell = new Cell(1), other;
    public static Shape shape;
    public static Object any;
    public static String text, text2;

    static final Cell SECOND_CELL = new Cell(2, cell);
    private static long state;
    /** The inputs that are wild even in warm rounds, a bit for each, so that their slow paths get compiled. */
    private static int restless;
    private static int tameShapes;

    static void seed(int seed) {
        state = seed;
        length = LENGTHS[below(LENGTHS.length)];
        restless = below(3) == 0 ? 0 : (int) bits() & (below(2) == 0 ? -1 : (int) bits());
        tameShapes = 1 + below(2) * below(4);
    }

    static long bits() {
        state = state * 6364136223846793005L + 1442695040888963407L;
        return state ^ state >>> 32;
    }

    static int below(int bound) {
        return (int) (bits() >>> 40) % bound;
    }

    static long anyLong() {
        return switch (below(4)) {
            case 0 -> below(24) - 6;
            case 1 -> EDGES[below(EDGES.length)];
            case 2 -> EDGES[below(EDGES.length)] + below(9) - 4;
            default -> bits() >> below(64);
        };
    }

    static double anyDouble() {
        return below(3) == 0 ? REAL_EDGES[below(REAL_EDGES.length)] : anyLong() / (double) (1 + below(10));
    }

    private static boolean isWild(int input) {
        return (round >= WARM_ROUNDS || (restless >> input & 1) != 0) && below(6) == 0;
    }

    static void draw() {
        a = (int) anyLong();
        b = below(8) == 0 ? a : (int) anyLong();
        l = anyLong();
        f = (float) anyDouble();
        d = anyDouble();
        n = !isWild(0) ? below(length - 7) : below(4) == 0 ? -below(3) : length + 2 - below(7);
        k = !isWild(1) ? below(4) : below(2) == 0 ? (int) anyLong() : below(length + 4) - 3;
        m = isWild(2) ? below(14) - 3 : below(4);
        z = isWild(3) ? -below(2) : (int) anyLong() | 1;
        coin = below(2) == 0;
        rare = isWild(4);
        rare2 = isWild(5);
        other = !isWild(6) ? SECOND_CELL : below(3) == 0 ? null : below(3) == 0 ? (Cell) wide() : cell;
        shape = (Shape) shape(isWild(7) ? below(round < WARM_ROUNDS ? 5 : 7) : below(tameShapes));
        any = !isWild(8) ? cell : switch (below(6)) {
            case 0 -> shape;
            case 1 -> text;
            case 2 -> a;
            case 3 -> new int[] {b};
            case 4 -> new Cell[] {cell};
            default -> null;
        };
        text = TEXTS[below(isWild(9) ? TEXTS.length : TAME_TEXTS)];
        text2 = TEXTS[below(isWild(10) ? TEXTS.length : TAME_TEXTS)];
    }

    /** These return Object, or the verifier would load the classes early. */
    private static Object wide() {
        return new WideCell(a);
    }

    private static Object shape(int number) {
        if (number == 0) return new Square();
        if (number == 1) return new Circle();
        if (number == 2) return new Cube();
        if (number == 3) return new Wedge();
        if (number == 4) return null;
        return new Late();
    }

    /** May load a class while its caller runs in compiled code. */
    public static Shape opaqueShape() {
        return (Shape) shape(round >= WARM_ROUNDS && below(3) == 0 ? 5 : 0);
    }

    /** The first array, unless this input is wild. */
    public static <T> T opaqueEither(T usual, T unusual) {
        return !isWild(11) ? usual : below(8) == 0 ? null : unusual;
    }
}
