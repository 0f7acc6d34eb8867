package dev.parley.engine.message;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.MessageKind;
import dev.parley.OutgoingMessage;
import dev.parley.Validation;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Message;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CharsetMigrationTest {

    private static final byte[] NO_ENVELOPE = {};

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void whatTheFirstReleaseReadStillReads(String name) {
        Charset charset = Charset.forName(name);
        String misdeclared = "<?xml version='1.0' encoding='ISO-8859-1'?><é/>";
        for (String text :
                List.of("", "a", "ab", "café", "<注文>一二三四五六</注文>", "привет мир", "😀 ok", "注文 12 件", misdeclared)) {
            for (String mark : List.of("", "\uFEFF")) {
                Content stamped = CharsetMigration.stamp(new Content((mark + text).getBytes(charset), NO_ENVELOPE));

                assertThat(textOf(stamped)).isEqualTo(text);
                assertThat(Envelope.encodingOf(stamped).text()).isFalse();
                assertThat(CharsetMigration.stamp(stamped)).isSameAs(stamped);
            }
        }
    }

    @Test
    void headersAndBodyAreKept() {
        byte[] body = "café".getBytes(UTF_16LE);
        byte[] envelope = HexFormat.of().parseHex("00" + "54000000016e" + "4900000007");

        Content stamped = CharsetMigration.stamp(new Content(body, envelope));

        assertThat(textOf(stamped)).isEqualTo("café");
        assertThat(stamped.body()).isEqualTo("café".getBytes(UTF_16LE));
        assertThat(Envelope.of(stamped).headers()).isEqualTo(Map.of("n", 7));
    }

    @Test
    void whatReadsAlikeOrNeverReadIsLeftAlone() {
        for (Content content : List.of(
                new Content("café".getBytes(UTF_8), NO_ENVELOPE),
                new Content("\uFEFF<a/>".getBytes(UTF_16LE), NO_ENVELOPE),
                new Content(new byte[] {'c', 'a', 'f', (byte) 0xE9}, NO_ENVELOPE),
                new Content("a\0b\0".getBytes(UTF_8), new byte[] {1}))) {
            assertThat(CharsetMigration.stamp(content)).isSameAs(content);
        }
    }

    @Test
    void bytesFromThisReleaseAreNeverGuessedAt() {
        Content content = Envelope.contentOf(OutgoingMessage.of("DEFAULT", "a\0b\0".getBytes(UTF_8)));

        assertThat(textOf(CharsetMigration.stamp(content))).isEqualTo("a\0b\0");
    }

    private static String textOf(Content content) {
        Message.Label label = new Message.Label(MessageKind.APPLICATION, "DEFAULT", Validation.NONE);
        return Envelope.textOf(new Message(0, label, content, 0));
    }
}
