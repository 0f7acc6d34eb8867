package dev.parley.admin.socket;

import dev.parley.BrokerException;
import dev.parley.admin.socket.FrameChannel.Frame;
import dev.parley.admin.terminal.ParleyVersion;
import dev.parley.admin.terminal.Terminal;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParseResult;

/**
 * The client's side of a command that a running broker executes. It sends the arguments, prints the output, and answers
 * the broker's requests for scripts, input and variables.
 */
public final class RemoteCommand {

    private final Terminal terminal;
    private final List<String> arguments;
    private final ScriptAccess access;

    private @Nullable BrokerException outputFailure;

    public RemoteCommand(Terminal terminal, ParseResult parsed) {
        this.terminal = terminal;
        arguments = parsed.originalArgs();
        Object command = parsed.subcommand().commandSpec().userObject();
        access = new ScriptAccess(
                terminal.environment(), command instanceof ReadsScripts reader ? reader.scripts() : List.of());
    }

    /** Closes the connection, and returns the command's exit status. */
    public int to(FrameChannel broker) {
        try (broker) {
            requireSameProtocol(greet(broker));
            List<String> command = new ArrayList<>(List.of(
                    Path.of("").toAbsolutePath().toString(),
                    String.valueOf(terminal.interactive()),
                    terminal.environment().user()));
            command.addAll(arguments);
            broker.send(new Frame(CommandProtocol.COMMAND, command));
            return answerRequests(broker);
        } catch (IOException e) {
            throw new BrokerException(
                    BrokerException.CLOSED,
                    "The broker stopped before the command had ended. What was committed stays, and the rest is"
                            + " rolled back. Check what was done before you run it again.",
                    e);
        }
    }

    private static Frame greet(FrameChannel broker) throws IOException {
        try {
            broker.send(CommandProtocol.hello());
        } catch (IOException closed) {
            // A busy broker may have closed the connection already, after sending the reason, which is read next.
        }
        return broker.receive();
    }

    private void requireSameProtocol(Frame hello) throws IOException {
        if (hello.kind().equals(SocketServer.BUSY)) {
            throw new BrokerException(BrokerException.CONFIGURATION, hello.word(0));
        }
        String theirs = hello.word(1);
        String ours = ParleyVersion.text();
        if (!hello.word(0).equals(CommandProtocol.NUMBER)) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    theirs.equals(ours)
                            ? "The store is open in another build of %s, which this command line cannot talk to. Use the parley-cli.jar that came with that broker."
                                    .formatted(theirs)
                            : "The store is open in %1$s, which this command line, of %2$s, cannot talk to. Use the parley-cli.jar of %1$s."
                                    .formatted(theirs, ours));
        }
        if (!theirs.equals(ours)) {
            terminal.err().printf("The command runs in the broker, which is %s and not %s.%n", theirs, ours);
        }
    }

    private int answerRequests(FrameChannel broker) throws IOException {
        while (true) {
            Frame frame = broker.receive();
            switch (frame.kind()) {
                case CommandProtocol.EXIT -> {
                    return Integer.parseInt(frame.word(0));
                }
                case CommandProtocol.OUT -> write(frame.word(0));
                case CommandProtocol.ERR -> terminal.err().append(frame.word(0)).flush();
                default -> broker.send(reply(frame));
            }
        }
    }

    private Frame reply(Frame request) throws IOException {
        try {
            return new Frame(CommandProtocol.ANSWER, answer(request));
        } catch (BrokerException e) {
            return new Frame(CommandProtocol.REFUSAL, String.valueOf(e.errorNumber()), String.valueOf(e.getMessage()));
        }
    }

    private List<String> answer(Frame request) throws IOException {
        return switch (request.kind()) {
            case CommandProtocol.FLUSH -> flushed();
            case CommandProtocol.READ ->
                access.input(Charset.forName(request.word(0))).stream().toList();
            case CommandProtocol.VARIABLE ->
                access.variable(request.word(0)).stream().toList();
            case CommandProtocol.SCRIPT -> List.of(access.script(request.word(0), Charset.forName(request.word(1))));
            case CommandProtocol.SCRIPTS_UNDER -> access.scriptsUnder(request.word(0));
            default -> throw new IOException("the frame " + request.kind() + " is unknown");
        };
    }

    private void write(String text) {
        try {
            terminal.write(out -> out.write(text));
        } catch (BrokerException e) {
            outputFailure = e;
        }
    }

    private List<String> flushed() {
        if (outputFailure != null) {
            throw outputFailure;
        }
        return List.of();
    }
}
