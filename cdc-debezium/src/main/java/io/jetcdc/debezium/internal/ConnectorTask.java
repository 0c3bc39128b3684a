package io.jetcdc.debezium.internal;

import io.debezium.connector.common.BaseSourceTask;
import io.debezium.connector.common.DebeziumTaskState;
import io.jetcdc.CdcException;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.connector.ConnectorHooks;
import io.jetcdc.internal.spi.connector.DebeziumSettings;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;

/** One run of a connector's task, with us in the place of Kafka Connect's worker. */
final class ConnectorTask implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(ConnectorTask.class.getName());

    private final DebeziumSettings settings;
    private final Map<String, String> properties;
    private final SourceConnector connector;
    private final Runnable closeHistory;
    private final String tag;
    private @Nullable SourceTask task;
    /** Where to resume while the task starts; after that, only what a checkpoint holds, which the task acknowledges. */
    private volatile Map<Map<String, ?>, Map<String, ?>> shown = Map.of();

    ConnectorTask(DebeziumSettings settings, Map<String, String> given, SavedHistory.Entries history) {
        this.settings = settings;
        connector = create(
                ClassPath.connector(Objects.requireNonNull(given.get(ConnectorHooks.CONNECTOR))),
                SourceConnector.class);
        String run = UUID.randomUUID().toString();
        properties = new HashMap<>(given);
        properties.putIfAbsent(SavedHistory.CLASS_KEY, SavedHistory.class.getName());
        properties.put(SavedHistory.ID_KEY, run);
        // Debezium waits a minute for an MBean's name, which another job or a run that is still closing may hold.
        tag = "run=" + run;
        properties.merge("custom.metric.tags", tag, (users, ours) -> users.isBlank() ? ours : users + "," + ours);
        closeHistory = SavedHistory.open(run, history);
    }

    /** Returns the key and value that the names of this run's MBeans hold. */
    String tag() {
        return tag;
    }

    /** Returns what the connector finds wrong with its properties and its server. */
    List<String> problems() {
        try {
            return connector.validate(properties).configValues().stream()
                    .filter(Objects::nonNull)
                    .flatMap(value -> value.errorMessages().stream())
                    .map(settings::redact)
                    .distinct()
                    .toList();
        } catch (RuntimeException e) {
            return List.of(settings.redact(e.toString()));
        }
    }

    void start(Map<Map<String, ?>, Map<String, ?>> offsets) {
        shown = offsets;
        SourceTask started;
        try {
            connector.start(properties);
            List<Map<String, String>> configs = connector.taskConfigs(1);
            if (configs.size() != 1) {
                throw new CdcException("the connector asks for " + configs.size() + " tasks, and a source runs one");
            }
            started = create(connector.taskClass(), SourceTask.class);
            started.initialize(new Context(configs.get(0)));
            task = started;
            started.start(configs.get(0));
        } catch (RuntimeException e) {
            throw ConnectorFailures.explain(
                    settings, e, Thread.currentThread().isInterrupted() ? "" : listed(problems()));
        } finally {
            shown = Map.of();
        }
        if (started instanceof BaseSourceTask<?, ?> base && base.getTaskState() == DebeziumTaskState.RESTARTING) {
            throw new ConnectionLostException(
                    "Debezium could not connect in source '" + settings.name() + "'." + listed(problems()), null);
        }
    }

    List<SourceRecord> poll() {
        try {
            return Objects.requireNonNullElse(Objects.requireNonNull(task).poll(), List.of());
        } catch (InterruptedException e) {
            throw interrupted();
        } catch (RuntimeException e) {
            throw ConnectorFailures.explain(settings, e, "");
        }
    }

    /** Lets the connector tell its database, at the next poll, that nothing before these offsets is needed again. */
    void commit(Map<Map<String, ?>, Map<String, ?>> offsets) {
        if (task == null || offsets.equals(shown)) {
            return;
        }
        shown = offsets;
        try {
            for (Map.Entry<Map<String, ?>, Map<String, ?>> offset : offsets.entrySet()) {
                task.commitRecord(new SourceRecord(offset.getKey(), offset.getValue(), "", null, null), null);
            }
            task.commit();
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    /** Also needed after a failed start, which leaves threads and MBeans behind. */
    @Override
    public void close() {
        // The end of the job interrupts this thread, upon which Debezium would leave its connections open.
        CompletableFuture.runAsync(
                        this::stop,
                        stop -> new Thread(stop, Thread.currentThread().getName() + "-stop").start())
                .join();
    }

    private void stop() {
        try {
            if (task != null) {
                task.stop();
            }
            connector.stop();
        } catch (RuntimeException e) {
            LOG.log(System.Logger.Level.DEBUG, "The connector did not stop cleanly", e);
        } finally {
            closeHistory.run();
        }
    }

    private static String listed(List<String> problems) {
        return problems.isEmpty() ? "" : "\n - " + String.join("\n - ", problems);
    }

    private static CancellationException interrupted() {
        Thread.currentThread().interrupt();
        return new CancellationException("Interrupted");
    }

    private static <T> T create(Class<?> type, Class<T> kind) {
        if (!kind.isAssignableFrom(type)) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    type.getName() + " is not a " + kind.getName() + ".",
                    "name a connector, such as io.debezium.connector.mysql.MySqlConnector.");
        }
        try {
            return kind.cast(type.getConstructor().newInstance());
        } catch (ReflectiveOperationException e) {
            throw new CdcException("Cannot create " + type.getName() + ": " + e, e);
        }
    }

    private final class Context implements SourceTaskContext, OffsetStorageReader {
        private final Map<String, String> configs;

        Context(Map<String, String> configs) {
            this.configs = configs;
        }

        @Override
        public Map<String, String> configs() {
            return configs;
        }

        @Override
        public OffsetStorageReader offsetStorageReader() {
            return this;
        }

        @Override
        public @Nullable PluginMetrics pluginMetrics() {
            return null;
        }

        @Override
        public <T> @Nullable Map<String, Object> offset(Map<String, T> partition) {
            Map<String, ?> offset = shown.get(DebeziumState.stored(partition));
            return offset == null ? null : new HashMap<>(offset);
        }

        @Override
        public <T> Map<Map<String, T>, Map<String, Object>> offsets(Collection<Map<String, T>> partitions) {
            Map<Map<String, T>, Map<String, Object>> offsets = new HashMap<>();
            partitions.forEach(partition -> offsets.put(partition, offset(partition)));
            return offsets;
        }
    }
}
