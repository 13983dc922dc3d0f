/** Tier 2's calls and returns pair up only for speed: frames may end, or move, in any other way. */
public class Returns {
    static int down(int depth, int thrownAt) {
        if (depth == thrownAt)
            throw new IllegalStateException();
        if (depth == 0)
            return 0;
        if (depth % 7 != 0)
            return down(depth - 1, thrownAt) + 1;
        try {
            return down(depth - 1, thrownAt) + 2;
        } catch (IllegalStateException e) {
            return 1000 * depth;
        }
    }

    static int endless(int depth) {
        return endless(depth + 1) + 1;
    }

    static long yielding(int depth) {
        if (depth == 0) {
            Thread.yield();
            return 1;
        }
        return yielding(depth - 1) * 3 + depth;
    }

    static Object collecting(Object argument, int round) {
        if (round % 500 == 0)
            System.gc();
        return argument;
    }

    /** The argument is a temporary. */
    static int passTemporary(int round) {
        return ((int[]) collecting(new int[] {round}, round))[0];
    }

    public static void main(String[] args) throws InterruptedException {
        long sum = 0;
        for (int i = 0; i < 2000; i++)
            sum += down(21, i % 40 < 20 ? i % 20 : -1) + passTemporary(i);
        System.out.println(sum);

        for (int i = 0; i < 3; i++) {
            try {
                endless(0);
            } catch (StackOverflowError e) {
                System.out.println("overflow");
            }
        }

        long[] sums = new long[8];
        Thread[] threads = new Thread[sums.length];
        for (int i = 0; i < threads.length; i++) {
            int own = i;
            threads[i] = Thread.startVirtualThread(() -> {
                for (int round = 0; round < 300; round++)
                    sums[own] += yielding(own + 3);
            });
        }
        for (int i = 0; i < threads.length; i++) {
            threads[i].join();
            System.out.println(sums[i]);
        }
    }
}
