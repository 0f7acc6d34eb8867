package dev.parley.admin.socket;

import dev.parley.BrokerException;
import dev.parley.admin.socket.FrameChannel.Frame;
import dev.parley.admin.terminal.ClientEnvironment;
import dev.parley.admin.terminal.Terminal;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The broker's side of a client's streams, scripts and variables: each use is a request to the client's
 * {@link RemoteCommand}. Only the command's thread may use it.
 */
public final class RemoteClientEnvironment implements ClientEnvironment {

    private static final int LARGEST_PIECE = 64 << 10;

    private final SocketClient client;
    private final String directory;
    private final String user;

    public RemoteClientEnvironment(SocketClient client, String directory, String user) {
        this.user = user;
        this.client = client;
        this.directory = directory;
    }

    public Terminal terminal(boolean interactive) {
        return new Terminal(
                new BufferedWriter(new Output(CommandProtocol.OUT)),
                new PrintWriter(new BufferedWriter(new Output(CommandProtocol.ERR)), true),
                interactive,
                this);
    }

    @Override
    public @Nullable String variable(String name) {
        return ask(CommandProtocol.VARIABLE, name).stream().findFirst().orElse(null);
    }

    @Override
    public String user() {
        return user;
    }

    @Override
    public Path path(String name) {
        Path path = Path.of(name);
        return path.isAbsolute() ? path : Path.of(directory).resolve(path);
    }

    @Override
    public Reader input(Charset unmarked) {
        return new Input(unmarked);
    }

    @Override
    public String script(String file, Charset unmarked) {
        return ask(CommandProtocol.SCRIPT, file, unmarked.name()).get(0);
    }

    @Override
    public List<String> scriptsUnder(String argument) {
        return ask(CommandProtocol.SCRIPTS_UNDER, argument);
    }

    private List<String> ask(String kind, String... words) {
        try {
            client.send(new Frame(kind, words));
            Frame reply = client.receive();
            if (reply.kind().equals(CommandProtocol.REFUSAL)) {
                throw new BrokerException(Integer.parseInt(reply.word(0)), reply.word(1));
            }
            return reply.words();
        } catch (IOException e) {
            throw new BrokerException(BrokerException.CLOSED, "The command line has gone.", e);
        }
    }

    /** Standard input. A lost client is an error and not the end of input, because otherwise half a batch would run. */
    private final class Input extends Reader {

        private final Charset unmarked;
        private CharBuffer arrived = CharBuffer.allocate(0);

        Input(Charset unmarked) {
            this.unmarked = unmarked;
        }

        @Override
        public int read(char[] text, int offset, int length) throws IOException {
            if (length > 0 && !arrived.hasRemaining()) {
                arrived = CharBuffer.wrap(String.join("", ask(CommandProtocol.READ, unmarked.name())));
            }
            return arrived.read(CharBuffer.wrap(text, offset, length));
        }

        @Override
        public void close() {
            // Standard input is the client's to close.
        }
    }

    private final class Output extends Writer {
        private final String kind;

        Output(String kind) {
            this.kind = kind;
        }

        @Override
        public void write(char[] text, int offset, int length) throws IOException {
            for (int sent = 0; sent < length; sent += LARGEST_PIECE) {
                client.send(new Frame(kind, new String(text, offset + sent, Math.min(LARGEST_PIECE, length - sent))));
            }
        }

        /** A RECEIVE commits after its rows are flushed, so this waits until the client has written them. */
        @Override
        public void flush() {
            if (kind.equals(CommandProtocol.OUT)) {
                ask(CommandProtocol.FLUSH);
            }
        }

        @Override
        public void close() {
            flush();
        }
    }
}
