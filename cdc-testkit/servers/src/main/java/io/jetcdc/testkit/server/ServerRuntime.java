package io.jetcdc.testkit.server;

/** Where a server runs. It keeps its port and data from one start to the next. */
interface ServerRuntime {

    int port();

    void start();

    /** Sends a signal such as {@code TERM} and waits for the server to end. */
    void stop(String signal);

    boolean isRunning();

    String log();

    /** Ends the server and deletes its data. */
    void destroy();
}
