package io.jetcdc.internal.runtime.store;

/**
 * What the rest of a job knows of one of its sources.
 *
 * @param keepsPosition whether it holds its name in the cluster; see {@link KeptPositions}
 * @param predecessor the job from whose position it goes on, or empty
 * @param outlastsJob whether its notes name objects on the server, and are needed after the job's end to drop those
 * @param product see {@link io.jetcdc.internal.spi.Capture#product}
 * @param address the user and the server that it reads, or empty
 */
public record SourceListing(
        boolean takesRequests,
        boolean keepsPosition,
        String predecessor,
        boolean outlastsJob,
        String product,
        String address) {
    String text() {
        return takesRequests + " " + keepsPosition + " " + predecessor + " " + outlastsJob + " " + product + " "
                + address;
    }

    static SourceListing parse(String text) {
        String[] parts = text.split(" ", 6);
        return new SourceListing(
                Boolean.parseBoolean(parts[0]),
                Boolean.parseBoolean(parts[1]),
                parts[2],
                Boolean.parseBoolean(parts[3]),
                parts[4],
                parts[5]);
    }
}
