package dev.parley;

/** The state of one side of a dialog, as in Service Broker. */
public enum DialogState {
    /** Begun, with nothing sent yet. */
    STARTED_OUTBOUND("SO"),
    /** Service Broker's state for part of a first message. Parley makes a target only once that message is whole. */
    STARTED_INBOUND("SI"),
    /** Both sides can send. */
    CONVERSING("CO"),
    /** The far side has ended. This side can receive what is left, and must end too. */
    DISCONNECTED_INBOUND("DI"),
    /** This side has ended, and its last messages are still in the transmission queue. */
    DISCONNECTED_OUTBOUND("DO"),
    /** The dialog has failed. This side can receive what is left, and must end. */
    ERROR("ER"),
    /** This side has ended, and nothing of it is left but, for a target on another broker than its initiator, a tombstone. */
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
