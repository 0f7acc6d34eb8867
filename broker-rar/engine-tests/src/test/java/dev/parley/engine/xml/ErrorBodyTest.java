package dev.parley.engine.xml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerException;
import dev.parley.DialogError;
import java.nio.charset.StandardCharsets;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ErrorBodyTest {

    @Test
    void isWrittenAsSqlServerWritesIt() {
        byte[] body = ErrorBody.write(new DialogError(-8489, "a < b"));

        assertThat(new String(body, StandardCharsets.UTF_16LE))
                .isEqualTo(
                        "\uFEFF<?xml version=\"1.0\"?><Error xmlns=\"http://schemas.microsoft.com/SQL/ServiceBroker/Error\">"
                                + "<Code>-8489</Code><Description>a &lt; b</Description></Error>");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "  ", "<a href='x'>&amp;\"]]>", "one\r\ntwo\r\tthree\u0085\u2028", "😀"})
    void aDescriptionComesBackUnchanged(String description) {
        DialogError error = new DialogError(50001, description);

        assertThat(ErrorBody.read(ErrorBody.write(error))).isEqualTo(error);
    }

    @Test
    void onlyWhatXmlCannotCarryIsReplaced() {
        String all =
                IntStream.rangeClosed(0, 0xFFFF).mapToObj(c -> (char) c + " ").collect(Collectors.joining());

        String read = ErrorBody.read(ErrorBody.write(new DialogError(1, all))).description();

        assertThat(read).isEqualTo(all.replaceAll("[^\t\n\r -\uD7FF\uE000-\uFFFD]", "\uFFFD"));
    }

    @Test
    void anotherBodyIsRefused() {
        assertThatThrownBy(() -> ErrorBody.read("<Error/>".getBytes(UTF_8)))
                .isInstanceOf(BrokerException.class)
                .hasMessageContaining("no Code element");
    }
}
