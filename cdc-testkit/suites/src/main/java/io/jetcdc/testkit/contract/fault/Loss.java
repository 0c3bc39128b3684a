package io.jetcdc.testkit.contract.fault;

import io.jetcdc.testkit.contract.SqlSubject;
import java.util.function.Consumer;

/**
 * A way for a source's position to vanish while the source is away.
 *
 * @param cause a regular expression that the error must contain
 */
public record Loss(String name, String cause, Consumer<SqlSubject> action) {

    @Override
    public String toString() {
        return name;
    }
}
