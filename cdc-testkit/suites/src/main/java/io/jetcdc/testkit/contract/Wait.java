package io.jetcdc.testkit.contract;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Waits on conditions, with the one deadline of all suites: {@code -Djetcdc.patience}, in seconds. */
public final class Wait {

    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("jetcdc.patience", 120));

    private Wait() {}

    public static void until(String what, Callable<Boolean> condition) {
        await(what).pollInterval(Duration.ofMillis(10)).until(condition);
    }

    public static void untilAsserted(String what, ThrowingRunnable assertion) {
        await(what).pollInterval(Duration.ofMillis(100)).untilAsserted(assertion);
    }

    private static ConditionFactory await(String what) {
        return Awaitility.await(what)
                .dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .atMost(PATIENCE);
    }
}
