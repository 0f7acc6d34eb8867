package dev.parley.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.admin.socket.FrameChannel.Frame;
import dev.parley.admin.socket.SocketFile;
import dev.parley.admin.socket.SocketServer;
import dev.parley.runtime.Parley;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What the process behind a store's socket can get from the command line. */
@Timeout(120)
class ScriptAccessTest {

    /** Variables that every JVM has. */
    private static final String NAMED = "java.vendor";

    private static final String OTHER = "java.home";

    @TempDir
    Path store;

    @TempDir
    Path files;

    @Test
    void itGetsTheVariablesThatAScriptNamesAndNoOther() throws IOException {
        Path script = Files.writeString(files.resolve("a.sql"), "PRINT '$(" + NAMED + ")'");

        assertThat(replies(
                        List.of("run", script),
                        "",
                        new Frame("variable", NAMED),
                        new Frame("script", script.toString(), "UTF-8"),
                        new Frame("variable", NAMED),
                        new Frame("variable", OTHER),
                        new Frame("variable", "PATH")))
                .map(Frame::kind)
                .containsExactly("refusal", "answer", "answer", "refusal", "refusal");
    }

    @Test
    void itGetsThoseOfStandardInputOnlyIfTheCommandReadsThat() throws IOException {
        String input = "PRINT '$(" + NAMED + ")'";
        Frame[] requests = {new Frame("read", "UTF-8"), new Frame("variable", NAMED), new Frame("variable", OTHER)};

        assertThat(replies(List.of("run", "-"), input, requests))
                .map(Frame::kind)
                .containsExactly("answer", "answer", "refusal");
        assertThat(replies(List.of("export"), input, requests))
                .map(Frame::kind)
                .containsExactly("refusal", "refusal", "refusal");
    }

    @Test
    void itGetsNoFileOrFolderThatAnotherOptionNames() throws IOException {
        Path key = Files.writeString(files.resolve("parley.key"), "private");
        Files.writeString(store.resolve("a.sql"), "private");

        assertThat(replies(
                        List.of("run", "--key-file", key, "-"),
                        "",
                        new Frame("script", key.toString(), "UTF-8"),
                        new Frame("scripts under", store.toString())))
                .map(Frame::kind)
                .containsExactly("refusal", "refusal");
    }

    @Test
    void aRealBrokerGetsAVariableThatIsSplitBetweenTwoPiecesOfInput() {
        String script = "PRINT '$(" + NAMED + ")'\n";

        try (Parley broker = Parley.open(store)) {
            assertThat(CommandResult.of(" ".repeat(8180) + script, "run", "--store", store, "-"))
                    .isEqualTo(new CommandResult(0, "", System.getProperty(NAMED) + "\n"));
        }
    }

    private List<Frame> replies(List<Object> command, String input, Frame... requests) throws IOException {
        List<Frame> replies = new CopyOnWriteArrayList<>();
        SocketServer.Service broker = client -> {
            client.send(client.receive());
            client.receive();
            for (Frame request : requests) {
                client.send(request);
                replies.add(client.receive());
            }
            client.send(new Frame("exit", "0"));
        };
        try (SocketServer server =
                SocketServer.start(new SocketFile(store), broker).orElseThrow()) {
            CommandResult.of(
                            input,
                            Stream.concat(command.stream(), Stream.of("--store", store))
                                    .toArray())
                    .result();
        }
        return replies;
    }
}
