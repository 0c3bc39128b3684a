package io.jetcdc.benchmarks.workload;

import java.lang.management.ManagementFactory;
import java.util.stream.LongStream;

/**
 * The tables of {@link Task#VIEWS}, which have {@code rows} in all. One view has the count and the sum of the items by
 * product, and one has each order with its items and its customer.
 */
public record ViewShop(long rows) {
    public static final int PRODUCTS = 1_000;
    public static final int ITEMS_EACH = 3;

    /** Only an item's time of change, in microseconds, is greater. */
    private static final long LARGEST_VALUE = 1_000_000_000_000_000L;

    public long customers() {
        return rows / 25;
    }

    public long orders() {
        return 6 * customers();
    }

    public long items() {
        return ITEMS_EACH * orders();
    }

    public String table(String name) {
        return "view_" + name + "_" + rows;
    }

    /** Adds up the numbers in an entry, prices in cents, so that their order does not count. */
    public static long checksum(String json) {
        return numbers(json).filter(number -> number < LARGEST_VALUE).sum();
    }

    /** Returns the latest time at which an item of an order was changed. */
    public static long changedAt(String json) {
        return numbers(json).max().orElseThrow();
    }

    /** Returns what the checksum of all entries is reported as, which loses no bit of it. */
    public static long scaled(long checksum) {
        return checksum << 12;
    }

    public static double heapMegabytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6;
    }

    private static LongStream numbers(String json) {
        LongStream.Builder numbers = LongStream.builder();
        long number = 0;
        for (int i = 0; i < json.length(); i++) {
            char next = json.charAt(i);
            if (next >= '0' && next <= '9') {
                number = 10 * number + next - '0';
            } else if (next != '.' && number > 0) {
                numbers.add(number);
                number = 0;
            }
        }
        return numbers.build();
    }
}
