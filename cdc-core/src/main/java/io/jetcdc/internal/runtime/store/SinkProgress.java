package io.jetcdc.internal.runtime.store;

/**
 * How far a sink is from holding all that it has received.
 *
 * @param received how many truncations and ends of readings it has had in this execution of the job
 * @param swept for how many of the first of those it has removed what is gone
 * @param waitsFor why it lacks rows that its sources have delivered, or empty
 */
public record SinkProgress(String execution, long received, long swept, String waitsFor) {
    String text() {
        return execution + " " + received + " " + swept + " " + waitsFor;
    }

    static SinkProgress parse(String text) {
        String[] parts = text.split(" ", 4);
        return new SinkProgress(parts[0], Long.parseLong(parts[1]), Long.parseLong(parts[2]), parts[3]);
    }
}
