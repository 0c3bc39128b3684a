package io.jetcdc.testkit.server;

import java.util.concurrent.Callable;

/** Spares tests the checked exceptions of JDBC, files and processes. */
final class Unchecked {

    interface Action {
        void run() throws Exception;
    }

    private Unchecked() {}

    static <T> T get(Callable<T> action) {
        try {
            return action.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted", e);
        } catch (Exception e) {
            throw new IllegalStateException(e.toString(), e);
        }
    }

    static void run(Action action) {
        get(() -> {
            action.run();
            return true;
        });
    }
}
