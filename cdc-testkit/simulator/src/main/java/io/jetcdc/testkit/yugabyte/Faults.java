package io.jetcdc.testkit.yugabyte;

import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** What a test makes go wrong on a simulated cluster's network, and what the cluster saw clients do wrong. */
public final class Faults {
    /** Stands for an answer that is lost with its connection, after the call took effect. */
    static final Object LOST = new Object();

    private final Map<String, Queue<Object>> scripts = new ConcurrentHashMap<>();
    private final List<String> violations = new CopyOnWriteArrayList<>();
    private volatile boolean stalled;

    Faults() {}

    /** Lets the next call of a method take effect, and then closes its connection. */
    public void loseNextAnswer(String method) {
        script(method).add(LOST);
    }

    /** Answers the next call of a method with this message, and does nothing else. */
    public void answerNext(String method, Message answer) {
        script(method).add(answer);
    }

    /** Answers the next call of a method with an error in field 1. */
    public void failNext(String method, int code, int status, String message) {
        answerNext(method, Refused.answer(code, status, message));
    }

    /** Answers the next call of a method with these bytes in place of a frame. */
    public void sendNext(String method, byte[] raw) {
        script(method).add(raw);
    }

    /** Tells whether all that was planned for a method has happened. */
    public boolean isSpent(String method) {
        return script(method).isEmpty();
    }

    /** Makes all servers silent, or lets them answer again. */
    public void stall(boolean silent) {
        stalled = silent;
    }

    /** Returns the requests that broke a rule of the protocol. */
    public List<String> violations() {
        return List.copyOf(violations);
    }

    boolean isStalled() {
        return stalled;
    }

    void violation(String what) {
        violations.add(what);
    }

    @Nullable
    Object next(String method) {
        return script(method).poll();
    }

    private Queue<Object> script(String method) {
        return scripts.computeIfAbsent(method, name -> new ConcurrentLinkedQueue<>());
    }
}
