package dev.parley.engine.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.remote.ScriptedBroker.Role;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Today's broker takes the place of either of two brokers of the first release, in a recording of what they sent each
 * other. Each line of it is {@code STEP} and an index into the {@link RecordedScript}, or a sender and its packet.
 */
class ReleasedProtocolTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void aBrokerUnderstandsTheFirstReleaseAndSendsWhatThatExpects(Role role) throws Exception {
        try (ScriptedBroker shop = new ScriptedBroker(Role.SHOP, directory);
                ScriptedBroker bank = new ScriptedBroker(Role.BANK, directory)) {
            ScriptedBroker broker = role == Role.SHOP ? shop : bank;
            List<byte[]> expected = new ArrayList<>();
            for (String line : recording()) {
                String[] words = line.split(" ", 2);
                if (words[0].equals("STEP")) {
                    perform(RecordedScript.STEPS.get(Integer.parseInt(words[1])), role, broker);
                } else if (words[0].equals(role.name())) {
                    expected.add(HexFormat.of().parseHex(words[1]));
                } else {
                    broker.hear(HexFormat.of().parseHex(words[1]));
                }
            }

            FirstReleaseReader reader = new FirstReleaseReader(
                    conversation -> shop.engine.vault().derive(("parley dialog " + conversation).getBytes(UTF_8)));
            assertThat(reader.read(broker.sent)).hasSizeGreaterThan(10).isEqualTo(reader.read(expected));
        }
    }

    private static void perform(RecordedScript.Step step, Role role, ScriptedBroker broker) {
        if (step.actor() == role) {
            step.action().accept(broker);
            broker.work();
        }
    }

    private List<String> recording() throws IOException {
        try (InputStream in = new GZIPInputStream(getClass().getResourceAsStream("/protocol/version-1.txt.gz"))) {
            return new String(in.readAllBytes(), UTF_8).lines().toList();
        }
    }
}
