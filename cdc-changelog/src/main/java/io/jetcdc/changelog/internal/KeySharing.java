package io.jetcdc.changelog.internal;

import com.hazelcast.cluster.MembershipAdapter;
import com.hazelcast.cluster.MembershipEvent;
import com.hazelcast.core.HazelcastInstance;
import io.jetcdc.internal.spi.MemberKeys;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives every member the keys of the others. A key is only ever sent from a member to members, never as an answer, so a
 * client that sets off these tasks learns nothing.
 */
final class KeySharing extends MembershipAdapter {
    private final HazelcastInstance member;

    private KeySharing(HazelcastInstance member) {
        this.member = member;
    }

    /** Sends this member's keys to all, now and whenever one joins. */
    static void share(HazelcastInstance member) throws InterruptedException {
        greetNewcomers(member);
        List<byte[]> keys = new ArrayList<>(MemberKeys.all().values());
        if (!keys.isEmpty()) {
            MemberTask.runOnAll(member, receiver -> {
                keys.forEach(MemberKeys::add);
                greetNewcomers(receiver);
            });
        }
    }

    @Override
    public void memberAdded(MembershipEvent event) {
        Thread thread = new Thread(this::shareWithNewcomer, "jet-cdc-keys");
        thread.setDaemon(true);
        thread.start();
    }

    private void shareWithNewcomer() {
        try {
            share(member);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            if (member.getLifecycleService().isRunning()) {
                member.getLoggingService()
                        .getLogger(KeySharing.class)
                        .warning("A new member has not got the keys of change logs' passwords: " + e.getMessage());
            }
        }
    }

    private static void greetNewcomers(HazelcastInstance member) {
        KeySharing listener = new KeySharing(member);
        if (member.getUserContext().putIfAbsent(KeySharing.class.getName(), listener) == null) {
            member.getCluster().addMembershipListener(listener);
        }
    }
}
