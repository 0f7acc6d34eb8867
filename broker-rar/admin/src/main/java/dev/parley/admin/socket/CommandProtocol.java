package dev.parley.admin.socket;

import dev.parley.admin.socket.FrameChannel.Frame;
import dev.parley.admin.terminal.ParleyVersion;

/**
 * The kinds of frame on a store's socket. Each side says HELLO, the client gives its COMMAND, and from then on it only
 * does what the broker asks, until EXIT.
 */
public final class CommandProtocol {

    /** The protocol's version. Increase it whenever a frame other than HELLO changes. */
    public static final String NUMBER = "2";

    /** The protocol's number and Parley's version. */
    static final String HELLO = "hello";

    /** The working directory, whether a person is typing, the user's name, and the arguments. */
    static final String COMMAND = "command";

    // Frames from the broker that need no answer.
    static final String OUT = "out";
    static final String ERR = "err";
    public static final String EXIT = "exit";

    // Requests from the broker. Each gets an ANSWER, or a REFUSAL with an error's number and text.
    static final String FLUSH = "flush";
    static final String READ = "read";
    static final String VARIABLE = "variable";
    static final String SCRIPT = "script";
    static final String SCRIPTS_UNDER = "scripts under";

    static final String ANSWER = "answer";
    static final String REFUSAL = "refusal";

    private CommandProtocol() {}

    public static Frame hello() {
        return new Frame(HELLO, NUMBER, ParleyVersion.text());
    }
}
