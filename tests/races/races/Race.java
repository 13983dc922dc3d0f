package races;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Describes a subclass of Round. An outcome is a round's two results as "a,b"; a question mark matches any digit. */
@Retention(RetentionPolicy.RUNTIME)
@interface Race {
    /** Outcomes that Java does not allow. An exception or a hang is always forbidden. */
    String[] forbidden();

    /** Allowed outcomes that must each be seen, as proof that the two sides did race. */
    String[] witnesses();

    /** Roughly how many of the cheapest rounds one of these is worth. The race gets that many times fewer. */
    int cost() default 1;

    /** Whether both sides make garbage before each round, and one calls for a full collection in each batch. */
    boolean collects() default false;

    /** Whether the first side is always a virtual thread. Otherwise the batches try every pair of kinds. */
    boolean isVirtual() default false;
}
