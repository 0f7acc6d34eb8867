package dev.parley.amqp.message;

import dev.parley.engine.message.JmsHeaders;
import jakarta.jms.MessageFormatException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What an AMQP sender's message had beside its body. JMS cannot express all of it, so it is stored in a header of its own:
 * the body's form, a colon, and the other sections in Base64. That is a stored format.
 */
record Original(BodyForm form, Metadata metadata) {
    /** Empty if the message did not come through AMQP, or another sender has written that header. */
    static Optional<Original> in(Map<String, Object> headers, SectionCodec codec) {
        if (!(headers.get(JmsHeaders.AMQP) instanceof String text)) {
            return Optional.empty();
        }
        try {
            int colon = text.indexOf(':');
            byte[] sections = Base64.getDecoder().decode(text.substring(colon + 1));
            Original original = new Original(
                    BodyForm.parse(text.substring(0, Math.max(colon, 0))), Metadata.of(codec.split(sections), codec));
            return Optional.of(original);
        } catch (IllegalArgumentException | MessageFormatException notOurs) {
            return Optional.empty();
        }
    }

    String toHeader(SectionCodec codec) {
        return form.text() + ":" + Base64.getEncoder().encodeToString(codec.encode(metadata.around(List.of())));
    }
}
