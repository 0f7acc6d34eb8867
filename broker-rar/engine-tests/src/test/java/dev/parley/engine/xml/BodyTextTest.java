package dev.parley.engine.xml;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerException;
import java.nio.charset.Charset;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BodyTextTest {

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void xmlFollowsItsMark(String charset) {
        for (String xml : List.of("<注文/>", "\n<a>é</a>", "<?xml version='1.0' encoding='ISO-8859-1'?><a>ł</a>")) {
            assertThat(BodyText.decode(("\uFEFF" + xml).getBytes(Charset.forName(charset)), false))
                    .isEqualTo(xml);
        }
    }

    @ParameterizedTest
    @CsvSource({"ISO-8859-1,café", "windows-1251,Да", "Shift_JIS,注文", "UTF-8,😀", "UTF-16LE,你好", "UTF-16BE,你好"})
    void xmlFollowsItsDeclaration(String charset, String word) {
        String xml = "<?xml version='1.0' encoding='%s'?><a>%s</a>".formatted(charset, word);

        assertThat(BodyText.decode(xml.getBytes(Charset.forName(charset)), false))
                .isEqualTo(xml);
    }

    @Test
    void utf16WithNeitherIsReadOnlyIfItMustBeXml() {
        byte[] body = "<a>é</a>".getBytes(UTF_16LE);

        assertThat(BodyText.decode(body, true)).isEqualTo("<a>é</a>");
        assertThatThrownBy(() -> BodyText.decode(body, false)).hasMessageContaining("not legal UTF-8");
    }

    @Test
    void otherBytesAreUtf8WhateverTheyLookLike() {
        for (String text : List.of("", "café", "a\0b\0", "\0<\0a", "\1\2\3\4")) {
            assertThat(BodyText.decode(text.getBytes(UTF_8), false)).isEqualTo(text);
        }
        assertThat(BodyText.decode("\uFEFFcafé".getBytes(UTF_8), false)).isEqualTo("café");
    }

    @ParameterizedTest
    @CsvSource({"ISO-8859-1,4,3", "UTF-16LE,8,6", "UTF-16,10,0"})
    void otherBytesThatAreNotUtf8AreRefused(String charset, int size, int offset) {
        assertThatThrownBy(() -> BodyText.decode("café".getBytes(Charset.forName(charset)), false))
                .isInstanceOf(BrokerException.class)
                .hasMessageContaining("(%d bytes) is not legal UTF-8 at offset %d", size, offset)
                .hasMessageContaining("text(Charset)");
    }

    @Test
    void aNamedCharsetOverrulesTheBody() {
        for (String text : List.of("\uFEFFmarked", "<?xml version='1.0' encoding='ISO-8859-1'?><é/>")) {
            assertThat(BodyText.decode(text.getBytes(UTF_8), UTF_8)).isEqualTo(text);
        }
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
