package dev.parley.engine.xml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BodyTextTest {

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void textIsDetectedWithOrWithoutAMark(String name) {
        Charset charset = Charset.forName(name);
        for (String text : List.of("", "a", "ab", "café", "<注文>一二三四五六</注文>", "привет мир", "😀 ok", "注文 12 件")) {
            assertThat(BodyText.decode(text.getBytes(charset), false)).isEqualTo(text);
            assertThat(BodyText.decode(("\uFEFF" + text).getBytes(charset), false))
                    .isEqualTo(text);
        }
    }

    @Test
    void aStringComesBackUnchanged() {
        for (String text : List.of("\uFEFFmarked", "a\0b\0")) {
            assertThat(BodyText.decode(text.getBytes(UTF_8), true)).isEqualTo(text);
        }
    }

    @Test
    void aTerminatingNulDoesNotMakeUtf16() {
        assertThat(BodyText.decode("abc\0".getBytes(UTF_8), false)).isEqualTo("abc\0");
    }

    @Test
    void otherBytesAreRefused() {
        assertThatThrownBy(() -> BodyText.decode("café".getBytes(StandardCharsets.ISO_8859_1), false))
                .isInstanceOf(BrokerException.class)
                .hasMessageContaining("neither UTF-8 nor UTF-16");
    }

    @Property(seed = "1", tries = 300)
    void anyBytesGiveTextOrARefusal(@ForAll byte[] body) {
        try {
            assertThat(BodyText.decode(body, false).length()).isBetween((body.length - 3) / 3, body.length);
        } catch (BrokerException e) {
            assertThat(e).hasMessageContaining(body.length + " bytes");
        }
    }
}
