package soak;

/** What a plug-in offers. Every operation sums `mix` over the same range, each by other means. */
public interface Service {
    enum Operation { LOOP, LAMBDAS, PROXY, REFLECTION, HANDLES, CALL_SITE, EXCEPTIONS, STRINGS, CALLBACK, LOCKS }

    int TERMS = 100;

    long generation();

    long mix(long value);

    long serve(Operation operation, long start) throws Throwable;

    /** The right reply, worked out with no plug-in. */
    static long expected(long generation, long start) {
        long sum = 0;
        for (long value = start; value < start + TERMS; value++) sum += (value * 31 + generation) ^ value >>> 7;
        return sum;
    }

    /** Long-lived code that calls plug-ins, so that it is compiled with their classes and dropped with them. */
    static long sumOf(Service service, long start) {
        long sum = 0;
        for (int i = 0; i < TERMS; i++) sum += service.mix(start + i);
        return sum;
    }
}
