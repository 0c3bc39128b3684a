package io.jetcdc.kafka.internal.debezium;

import io.jetcdc.Operation;
import io.jetcdc.internal.model.record.RowChange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code source} of Debezium's envelope.
 *
 * @param name what Debezium calls the topic prefix
 */
record SourceBlock(String name, boolean mySql) {
    /** The release of Debezium whose messages these are. */
    private static final String VERSION = "3.7.1.Final";

    private static final Pattern FILE_AND_OFFSET = Pattern.compile("([^:]+\\.\\d+):(\\d+)");
    private static final Pattern LSN = Pattern.compile("(\\p{XDigit}{1,8})/(\\p{XDigit}{1,8})");

    ConnectSchema schema() {
        ConnectSchema text = ConnectSchema.of("string");
        ConnectSchema number = ConnectSchema.of("int64");
        List<ConnectSchema.Member> fields = new ArrayList<>(List.of(
                text.required().as("version"),
                text.required().as("connector"),
                text.required().as("name"),
                number.required().as("ts_ms"),
                FieldType.logical("string", FieldType.DATA + "Enum")
                        .with(
                                "allowed",
                                "true,first,first_in_data_collection,last_in_data_collection,last,false,incremental")
                        .orElse("false")
                        .as("snapshot"),
                text.required().as("db"),
                text.as("sequence"),
                number.as("ts_us"),
                number.as("ts_ns")));
        fields.addAll(
                mySql
                        ? List.of(
                                text.as("table"),
                                number.required().as("server_id"),
                                text.as("gtid"),
                                text.required().as("file"),
                                number.required().as("pos"),
                                ConnectSchema.of("int32").required().as("row"),
                                number.as("thread"),
                                text.as("query"))
                        : List.of(
                                text.required().as("schema"),
                                text.required().as("table"),
                                number.as("txId"),
                                number.as("lsn"),
                                number.as("xmin"),
                                text.as("origin"),
                                number.as("origin_lsn")));
        return ConnectSchema.struct(fields)
                .named("io.debezium.connector." + connector() + ".Source", 1)
                .required();
    }

    @Nullable
    Object[] of(RowChange change) {
        long time = change.timestamp();
        String snapshot = change.operation() != Operation.SYNC
                ? "false"
                : change.provenance().refresh() == 0 ? "true" : "incremental";
        @Nullable
        Object[] common = {
            VERSION, connector(), name, time, snapshot, change.database(), null, time * 1_000, time * 1_000_000
        };
        @Nullable Object[] own = mySql ? binlog(change) : wal(change);
        @Nullable Object[] all = Arrays.copyOf(common, common.length + own.length);
        System.arraycopy(own, 0, all, common.length, own.length);
        return all;
    }

    private String connector() {
        return mySql ? "mysql" : "postgresql";
    }

    private static @Nullable Object[] binlog(RowChange change) {
        String id = change.transactionId();
        String position = change.position();
        Matcher place = position == null ? null : FILE_AND_OFFSET.matcher(position);
        place = place != null && place.matches() ? place : null;
        return new @Nullable Object[] {
            change.table(),
            0L,
            id == null || id.equals(position) ? null : id,
            place == null ? "" : place.group(1),
            place == null ? 0L : Long.parseLong(place.group(2)),
            (int) change.transactionIndex(),
            change.threadId(),
            change.statement()
        };
    }

    private static @Nullable Object[] wal(RowChange change) {
        String id = change.transactionId();
        String position = change.position();
        Matcher lsn = position == null ? null : LSN.matcher(position);
        return new @Nullable Object[] {
            change.schema(),
            change.table(),
            id != null && id.length() < 19 && id.chars().allMatch(Character::isDigit) ? Long.valueOf(id) : null,
            lsn != null && lsn.matches()
                    ? (Long) (Long.parseLong(lsn.group(1), 16) << 32 | Long.parseLong(lsn.group(2), 16))
                    : null,
            null,
            null,
            null
        };
    }
}
