package dev.parley.engine.failure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.BrokerException;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Message;
import dev.parley.engine.text.TextFiles;
import dev.parley.engine.xml.BodyEncoding;
import dev.parley.engine.xml.BodyText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** A body as a file that an operator edits. Text is in UTF-8 there, whatever its recorded charset. Bytes stay as they are. */
public final class BodyFiles {

    private BodyFiles() {}

    public static byte[] of(Message message) {
        byte[] body = message.content().body();
        Charset charset = charsetOfText(message);
        try {
            return charset == null
                    ? body.clone()
                    : BodyText.decode(body, charset).getBytes(UTF_8);
        } catch (BrokerException illegal) {
            // The damage may be the very thing to correct.
            return body.clone();
        }
    }

    /** The message with the file as its body. */
    public static Message replace(Message message, byte[] file) {
        Charset charset = charsetOfText(message);
        return message.with(new Content(
                charset == null ? file.clone() : encode(file, charset),
                message.content().envelope()));
    }

    private static @Nullable Charset charsetOfText(Message message) {
        BodyEncoding encoding = Envelope.encodingOf(message.content());
        return encoding.text() ? encoding.charset() : null;
    }

    private static byte[] encode(byte[] file, Charset charset) {
        try {
            String text = TextFiles.decode(file, UTF_8);
            // UTF-16 with no byte order mark is often legal UTF-8, with a NUL in every other place.
            if (TextFiles.indexOfUndecoded(text) >= 0 || text.indexOf('\0') >= 0) {
                throw ArgumentChecks.invalid(
                        "The message is text, and the new body is not in UTF-8. Save the file as UTF-8.");
            }
            ByteBuffer encoded = charset.newEncoder().encode(CharBuffer.wrap(text));
            byte[] body = new byte[encoded.remaining()];
            encoded.get(body);
            return body;
        } catch (CharacterCodingException e) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    "The message is text in " + charset
                            + ", which lacks a character of the new body. Replace that character.",
                    e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
