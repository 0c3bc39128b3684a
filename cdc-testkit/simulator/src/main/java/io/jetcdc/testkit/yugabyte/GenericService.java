package io.jetcdc.testkit.yugabyte;

import org.jspecify.annotations.Nullable;

/** {@code yb.server.GenericService}, which every server has. */
record GenericService(Behaviour behaviour) implements RpcServer.Service {

    @Override
    public @Nullable Message call(String method, Message request) {
        return switch (method) {
            case "GetStatus" ->
                new Message()
                        .message(
                                1,
                                new Message()
                                        .message(
                                                1,
                                                new Message().text(1, "server").number(2, 1))
                                        .message(4, new Message().text(9, behaviour.version)));
            case "GetFlag" ->
                request.text(1).equals("cdc_enable_savepoint_rollback_filtering")
                        ? new Message().text(2, Boolean.toString(behaviour.filtersRollbacks))
                        : new Message().flag(1, false);
            default -> null;
        };
    }
}
