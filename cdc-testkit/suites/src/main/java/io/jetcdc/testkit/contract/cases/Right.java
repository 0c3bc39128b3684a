package io.jetcdc.testkit.contract.cases;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** A case's {@code right:} line as code: how to run the case, and what must hold beyond equal rows. */
public final class Right {

    final Consumer<Outcome> assertions;
    final Set<Variation> variations = EnumSet.of(Variation.PLAIN, Variation.STOPPED_DURING_CHANGES);
    List<String> tables = List.of();
    List<String> stopsWith = List.of();
    int chunkRows = 1_000;
    UnaryOperator<String> respelling = UnaryOperator.identity();

    private Right(Consumer<Outcome> assertions) {
        this.assertions = assertions;
    }

    public static Right is(Consumer<Outcome> assertions) {
        return new Right(assertions);
    }

    /** Returns what is right for a case that asks only for equal rows. */
    public static Right equalRows() {
        return is(got -> {});
    }

    public Right also(Variation... more) {
        variations.addAll(List.of(more));
        return this;
    }

    /** Captures these tables only. */
    public Right capturing(String... names) {
        tables = List.of(names);
        return this;
    }

    /** Requires the source to stop, as the case allows, with a message that has these words. */
    public Right stoppingWith(String... words) {
        stopsWith = List.of(words);
        return this;
    }

    public Right inChunksOf(int rows) {
        chunkRows = rows;
        return this;
    }

    /** Allows for a value that the server prints differently once it has been written back as text. */
    public Right writtenBackAs(String original, String copy) {
        respelling = line -> line.replace(original, copy);
        return this;
    }
}
