package io.jetcdc.mysql.internal.position;

import io.jetcdc.mysql.internal.wire.Bytes;
import io.jetcdc.mysql.internal.wire.ClientMessage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** MySQL's GTID set: ranges of numbers for each server's UUID and optional tag. */
public final class MySqlGtids implements Gtids {
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,19})(?:-(\\d{1,19}))?");
    private static final Pattern TAG = Pattern.compile("[a-z_][a-z0-9_]{0,31}");
    private static final MySqlGtids EMPTY = new MySqlGtids(new String[0], new long[0][]);
    private static final int UUID_LENGTH = 36;

    private final String[] origins;
    /** For each origin, the first and the last number of each range, rising. */
    private final long[][] ranges;

    private MySqlGtids(String[] origins, long[][] ranges) {
        this.origins = origins;
        this.ranges = ranges;
    }

    static MySqlGtids parse(String text) {
        MySqlGtids set = EMPTY;
        for (String entry : text.isBlank() ? new String[0] : text.split(",", -1)) {
            String[] parts = entry.strip().toLowerCase(Locale.ROOT).split(":", -1);
            if (parts.length < 2 || !UUID_TEXT.matcher(parts[0]).matches()) {
                throw new IllegalArgumentException("'" + entry.strip() + "' is not a GTID set of MySQL");
            }
            String origin = parts[0];
            for (int i = 1; i < parts.length; i++) {
                Matcher range = RANGE.matcher(parts[i]);
                if (range.matches()) {
                    long first = Long.parseLong(range.group(1));
                    set = set.plus(origin, first, range.group(2) == null ? first : Long.parseLong(range.group(2)));
                } else if (TAG.matcher(parts[i]).matches()) {
                    origin = parts[0] + ":" + parts[i];
                } else {
                    throw new IllegalArgumentException("'" + parts[i] + "' is not a range of GTIDs");
                }
            }
        }
        return set;
    }

    /** Reads the form of the replication protocol, which has a second layout for sets with tags. */
    public static MySqlGtids decode(Bytes in) {
        long header = in.i64();
        boolean tagged = header >>> 56 == 1;
        MySqlGtids set = EMPTY;
        for (int n = in.bounded(tagged ? header << 8 >>> 16 : header); n > 0; n--) {
            String uuid = new UUID(in.bigEndian(8), in.bigEndian(8)).toString();
            String tag = tagged ? in.utf8(in.u8() >> 1) : "";
            for (int count = in.bounded(in.i64()); count > 0; count--) {
                set = set.plus(origin(uuid, tag), in.i64(), in.i64() - 1);
            }
        }
        return set;
    }

    public static String origin(String uuid, String tag) {
        return tag.isEmpty() ? uuid : uuid + ":" + tag;
    }

    public byte[] encode() {
        boolean tagged = Arrays.stream(origins).anyMatch(origin -> origin.length() > UUID_LENGTH);
        ClientMessage out =
                new ClientMessage().number(tagged ? 1L << 56 | (long) origins.length << 8 | 1 : origins.length, 8);
        for (int i = 0; i < origins.length; i++) {
            out.bytes(
                    HexFormat.of().parseHex(origins[i].substring(0, UUID_LENGTH).replace("-", "")));
            if (tagged) {
                String tag = origins[i].substring(Math.min(origins[i].length(), UUID_LENGTH + 1));
                out.number(2L * tag.length(), 1).text(tag);
            }
            out.number(ranges[i].length / 2, 8);
            for (int r = 0; r < ranges[i].length; r += 2) {
                out.number(ranges[i][r], 8).number(ranges[i][r + 1] + 1, 8);
            }
        }
        return out.toBytes();
    }

    @Override
    public MySqlGtids plus(String origin, long number) {
        return plus(origin, number, number);
    }

    public MySqlGtids plusAll(Gtids other) {
        MySqlGtids that = (MySqlGtids) other;
        MySqlGtids all = this;
        for (int i = 0; i < that.origins.length; i++) {
            for (int r = 0; r < that.ranges[i].length; r += 2) {
                all = all.plus(that.origins[i], that.ranges[i][r], that.ranges[i][r + 1]);
            }
        }
        return all;
    }

    private MySqlGtids plus(String origin, long first, long last) {
        int index = Arrays.binarySearch(origins, origin);
        if (index >= 0) {
            long[][] changed = ranges.clone();
            changed[index] = merged(ranges[index], first, last);
            return new MySqlGtids(origins, changed);
        }
        List<String> moreOrigins = new ArrayList<>(List.of(origins));
        List<long[]> moreRanges = new ArrayList<>(Arrays.asList(ranges));
        moreOrigins.add(-index - 1, origin);
        moreRanges.add(-index - 1, new long[] {first, last});
        return new MySqlGtids(moreOrigins.toArray(String[]::new), moreRanges.toArray(long[][]::new));
    }

    private static long[] merged(long[] old, long first, long last) {
        int before = 0;
        while (before < old.length && old[before + 1] < first - 1) {
            before += 2;
        }
        int after = before;
        while (after < old.length && old[after] - 1 <= last) {
            after += 2;
        }
        long[] merged = new long[old.length - (after - before) + 2];
        System.arraycopy(old, 0, merged, 0, before);
        merged[before] = after > before ? Math.min(first, old[before]) : first;
        merged[before + 1] = after > before ? Math.max(last, old[after - 1]) : last;
        System.arraycopy(old, after, merged, before + 2, old.length - after);
        return merged;
    }

    @Override
    public boolean contains(String gtid) {
        int colon = gtid.lastIndexOf(':');
        long number = Long.parseLong(gtid, colon + 1, gtid.length(), 10);
        return contains(gtid.substring(0, colon), number, number);
    }

    private boolean contains(String origin, long first, long last) {
        int index = Arrays.binarySearch(origins, origin);
        for (int r = 0; index >= 0 && r < ranges[index].length; r += 2) {
            if (ranges[index][r] <= first && last <= ranges[index][r + 1]) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean containsAll(Gtids other) {
        if (!(other instanceof MySqlGtids that)) {
            return false;
        }
        for (int i = 0; i < that.origins.length; i++) {
            for (int r = 0; r < that.ranges[i].length; r += 2) {
                if (!contains(that.origins[i], that.ranges[i][r], that.ranges[i][r + 1])) {
                    return false;
                }
            }
        }
        return true;
    }

    @Override
    public boolean isEmpty() {
        return origins.length == 0;
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < origins.length; i++) {
            text.append(i == 0 ? "" : ",").append(origins[i]);
            for (int r = 0; r < ranges[i].length; r += 2) {
                text.append(':').append(ranges[i][r]);
                if (ranges[i][r + 1] != ranges[i][r]) {
                    text.append('-').append(ranges[i][r + 1]);
                }
            }
        }
        return text.toString();
    }
}
