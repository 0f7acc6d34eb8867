package dev.parley.engine.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.parley.engine.sql.RequestedMessage;
import dev.parley.engine.sql.RequestedPost;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What an application has written into a row of an outbox table.
 *
 * @param text the column {@code body}, in UTF-8
 * @param binary the column {@code binary_body}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record OutboxRow(
        String service,
        String type,
        @Nullable String groupKey,
        @Nullable String headers,
        byte @Nullable [] text,
        byte @Nullable [] binary) {

    /** Why the row is no message, if it is not. */
    Optional<String> fault() {
        if (text == null && binary == null) {
            return Optional.of("The row has neither body nor binary_body. Give one of them, which may be empty.");
        }
        if (text != null && binary != null) {
            return Optional.of("The row has both body and binary_body. Set one of them to NULL.");
        }
        return text == null || isUtf8(text)
                ? Optional.empty()
                : Optional.of("The row's body is not valid Unicode. Correct it, or move it to binary_body.");
    }

    /** MariaDB and MySQL store halves of surrogate pairs, which UTF-8 does not allow. */
    private static boolean isUtf8(byte[] text) {
        try (Reader reader = new InputStreamReader(new ByteArrayInputStream(text), UTF_8.newDecoder())) {
            reader.transferTo(Writer.nullWriter());
            return true;
        } catch (IOException malformed) {
            return false;
        }
    }

    RequestedPost toPost() {
        byte[] body = text != null ? text : requireNonNull(binary);
        return new RequestedPost(service, groupKey, new RequestedMessage(type, body, text != null, headers));
    }
}
