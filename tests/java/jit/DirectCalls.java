// A callee is invalidated, and compiled again, while other threads call it from code that stays valid.
// flags: -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,DirectCalls::*Of
public class DirectCalls {
    public static class First { int value() { return 1; } }
    public static class NewFirst extends First { int value() { return 10; } }
    public static class Second { int value() { return 2; } }
    public static class NewSecond extends Second { int value() { return 200; } }

    record Round(First first, Second second, int expected) {}

    static volatile Round round = new Round(new First(), new Second(), 3);
    static volatile boolean isOver;

    static int firstOf(First first) { return first.value(); }
    static int secondOf(Second second) { return second.value(); }
    static int sumOf(Round round) { return firstOf(round.first) + secondOf(round.second); }

    static long countWrong(int calls) {
        long wrong = 0;
        for (int i = 0; i < calls; i++) {
            Round seen = round;
            if (sumOf(seen) != seen.expected) wrong++;
        }
        return wrong;
    }

    @SuppressWarnings("unchecked")
    static <T> T load(String name) throws ReflectiveOperationException {
        return (T) Class.forName("DirectCalls$" + name).getConstructor().newInstance();
    }

    static void runRound() throws InterruptedException {
        long wrong = 0;
        for (int i = 0; i < 20; i++) {
            wrong += countWrong(20_000);
            Thread.sleep(10);
        }
        System.out.println(sumOf(round) + ", wrong " + wrong);
    }

    public static void main(String[] args) throws Exception {
        long[] wrong = {0};
        Thread other = new Thread(() -> {
            while (!isOver) wrong[0] += countWrong(1000);
        });
        other.start();
        runRound();
        round = new Round(load("NewFirst"), round.second, 12);
        runRound();
        round = new Round(round.first, load("NewSecond"), 210);
        runRound();
        isOver = true;
        other.join();
        System.out.println("wrong in the other thread " + wrong[0]);
    }
}
