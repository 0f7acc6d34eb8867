package dev.parley.tsql.syntax;

import dev.parley.BrokerException;

/** A refusal at a place in a script. Its message starts {@code file:line:column: }. */
public final class ScriptError extends BrokerException {

    public static final int USUAL_SEVERITY = 16;

    private static final long serialVersionUID = 1L;

    private final ScriptPosition at;
    private final String text;
    private final int severity;
    private final int state;

    ScriptError(ScriptPosition at, BrokerException refusal) {
        this(at, refusal, USUAL_SEVERITY, 1);
    }

    public ScriptError(ScriptPosition at, BrokerException refusal, int severity, int state) {
        super(refusal.errorNumber(), at + ": " + refusal.getMessage(), refusal.getCause());
        this.at = at;
        this.text = String.valueOf(refusal.getMessage());
        this.severity = severity;
        this.state = state;
    }

    public ScriptPosition at() {
        return at;
    }

    /** The message without the position. */
    public String text() {
        return text;
    }

    public int severity() {
        return severity;
    }

    public int state() {
        return state;
    }

    /** Whether the script needs something that Parley does not do. No CATCH may carry on after that. */
    public boolean isUnsupported() {
        return errorNumber() == SqlErrorNumber.NOT_SUPPORTED;
    }
}
