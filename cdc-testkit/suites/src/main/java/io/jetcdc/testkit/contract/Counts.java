package io.jetcdc.testkit.contract;

/** What a {@link Checker} found wrong. */
public record Counts(long lost, long repeated, long reordered) {

    public static final Counts NONE = new Counts(0, 0, 0);

    public Counts plus(Counts other) {
        return new Counts(lost + other.lost, repeated + other.repeated, reordered + other.reordered);
    }
}
