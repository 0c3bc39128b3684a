package io.jetcdc.internal.runtime.store;

/** Asks the job's coordinator for a checkpoint ahead of its time, from any member or client. */
public record CheckpointRequests(JobStore notes) {
    private static final String NOTE = "checkpoint";

    /** A request that is lost costs only the wait for the next checkpoint. */
    public void send() {
        notes.putAsync(NOTE, new byte[0]);
    }

    /** Has a task run at each request, on another thread, until the result is run. */
    public Runnable listen(Runnable task) {
        return notes.listen(name -> {
            if (name.equals(NOTE)) {
                task.run();
            }
        });
    }
}
