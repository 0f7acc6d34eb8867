package dev.parley.tsql.value;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.parley.BrokerException;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.model.Content;
import dev.parley.engine.xml.BodyEncoding;
import dev.parley.engine.xml.BodyText;
import dev.parley.tsql.value.SqlType.Kind;
import java.nio.charset.Charset;
import java.util.Map;

/** Turns message bodies into values and back, with their charsets. */
public final class BodyValues {

    private BodyValues() {}

    /** The value of {@code message_body}. Service Broker has no empty body. */
    public static Value valueOf(byte[] body, BodyEncoding encoding) {
        return body.length == 0
                ? Value.of(Kind.VARBINARY, null)
                : new Value(Kind.VARBINARY.type(), body, encoding, false);
    }

    /** What SEND stores: the bytes that SQL Server makes of the value. Text that they would not give back is refused. */
    public static Content contentOf(Value value) {
        byte[] body = intact(value.as(Kind.VARBINARY), "message body").bytes();
        if (!(value.data() instanceof String)) {
            return new Envelope(value.encoding(), Map.of()).around(body);
        }
        Charset charset = charsetOf(value);
        try {
            BodyText.decode(body, charset);
        } catch (BrokerException e) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    "The message body is not text that %s can hold, and was not sent. Cut strings between characters, and keep bytes as varbinary."
                            .formatted(charset.name()),
                    e);
        }
        return new Envelope(BodyEncoding.textIn(charset), Map.of()).around(body);
    }

    /** Refuses a value that is about to be stored, if a conversion to varchar has lost some of its characters. */
    public static Value intact(Value value, String noun) {
        if (value.lossy()) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    "The %s has lost characters: a varchar has put '?' for those that its code page lacks. Write N'...' and use nvarchar."
                            .formatted(noun));
        }
        return value;
    }

    /** The charset of the bytes that a text or xml value is cast to. */
    static Charset charsetOf(Value text) {
        if (!text.kind().isUnicode()) {
            return text.type().codePage().charset();
        }
        return text.kind() == Kind.XML || text.text().startsWith("\uFEFF") ? UTF_16 : UTF_16LE;
    }
}
