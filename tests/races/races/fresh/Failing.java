package races.fresh;

public final class Failing implements Runnable {
    static class Subject {
        static int zero, value = 1 / zero;
    }

    public void run() { Subject.value++; }
}
