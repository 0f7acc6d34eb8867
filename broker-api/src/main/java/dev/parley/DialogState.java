package dev.parley;

/** The state of one side of a dialog, as in Service Broker. */
public enum DialogState {
    /** Begun, with nothing sent yet. */
    STARTED_OUTBOUND("SO"),
    /** Part of the first message has come from another broker. A local dialog is never in this state. */
    STARTED_INBOUND("SI"),
    /** Both sides can send. */
    CONVERSING("CO"),
    /** The far side has ended. This side can receive what is left, and must end too. */
    DISCONNECTED_INBOUND("DI"),
    /** This side has ended, and its last messages are still in the transmission queue. */
    DISCONNECTED_OUTBOUND("DO"),
    /** The dialog has failed. This side can receive what is left, and must end. */
    ERROR("ER"),
    /** This side has ended, and nothing of it is left. */
    CLOSED("CD");

    private final String code;

    DialogState(String code) {
        this.code = code;
    }

    /** Service Broker's two-letter code. */
    public String code() {
        return code;
    }
}
