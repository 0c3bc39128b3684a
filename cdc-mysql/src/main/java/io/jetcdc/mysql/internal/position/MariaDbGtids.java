package io.jetcdc.mysql.internal.position;

import io.jetcdc.mysql.internal.wire.Bytes;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** MariaDB's GTID position: the last transaction of each replication domain. */
public final class MariaDbGtids implements Gtids {
    private static final Pattern GTID = Pattern.compile("(\\d{1,10}-\\d{1,10})-(\\d{1,20})");
    private static final MariaDbGtids EMPTY = new MariaDbGtids(new TreeMap<>());

    private final SortedMap<Long, Last> domains;

    private record Last(String origin, long number) {}

    private MariaDbGtids(SortedMap<Long, Last> domains) {
        this.domains = domains;
    }

    static MariaDbGtids parse(String text) {
        MariaDbGtids set = EMPTY;
        for (String entry : text.isBlank() ? new String[0] : text.split(",", -1)) {
            Matcher gtid = GTID.matcher(entry.strip());
            if (!gtid.matches()) {
                throw new IllegalArgumentException("'" + entry.strip() + "' is not a GTID of MariaDB");
            }
            set = set.plus(gtid.group(1), Long.parseUnsignedLong(gtid.group(2)));
        }
        return set;
    }

    /** Reads the list that starts a binlog file, in which the newest GTID of a domain comes last. */
    public static MariaDbGtids decode(Bytes in) {
        MariaDbGtids set = EMPTY;
        for (int n = in.bounded(in.u32() & 0x0FFFFFFF); n > 0; n--) {
            set = set.plus(in.u32() + "-" + in.u32(), in.i64());
        }
        return set;
    }

    private static long domain(String gtid) {
        return Long.parseLong(gtid, 0, gtid.indexOf('-'), 10);
    }

    @Override
    public MariaDbGtids plus(String origin, long number) {
        SortedMap<Long, Last> changed = new TreeMap<>(domains);
        changed.put(domain(origin), new Last(origin, number));
        return new MariaDbGtids(changed);
    }

    @Override
    public boolean contains(String gtid) {
        return reaches(domain(gtid), Long.parseUnsignedLong(gtid, gtid.lastIndexOf('-') + 1, gtid.length(), 10));
    }

    private boolean reaches(long domain, long number) {
        Last last = domains.get(domain);
        return last != null && Long.compareUnsigned(last.number, number) >= 0;
    }

    @Override
    public boolean containsAll(Gtids other) {
        return other instanceof MariaDbGtids that
                && that.domains.entrySet().stream().allMatch(entry -> reaches(entry.getKey(), entry.getValue().number));
    }

    @Override
    public boolean isEmpty() {
        return domains.isEmpty();
    }

    @Override
    public String toString() {
        return domains.values().stream()
                .map(last -> last.origin + "-" + Long.toUnsignedString(last.number))
                .collect(Collectors.joining(","));
    }
}
