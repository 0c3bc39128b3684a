package io.jetcdc.testkit.yugabyte;

/** Ends a call with an error in the answer's field 1. */
final class Refused extends RuntimeException {
    // Statuses.
    static final int NOT_FOUND = 1;
    static final int INVALID_ARGUMENT = 4;
    static final int ILLEGAL_STATE = 9;
    static final int INTERNAL = 21;

    private static final long serialVersionUID = 1L;

    private final int code;
    private final int status;

    Refused(int code, int status, String message) {
        super(message, null, false, false);
        this.code = code;
        this.status = status;
    }

    static Refused invalid(String message) {
        return new Refused(10, INVALID_ARGUMENT, message);
    }

    static Message answer(int code, int status, String message) {
        return new Refused(code, status, message).addTo(new Message());
    }

    Message addTo(Message answer) {
        Message appStatus = new Message()
                .number(1, status)
                .text(2, String.valueOf(getMessage()))
                .text(6, "simulator")
                .number(7, 1);
        return answer.message(1, new Message().number(1, code).message(2, appStatus));
    }
}
