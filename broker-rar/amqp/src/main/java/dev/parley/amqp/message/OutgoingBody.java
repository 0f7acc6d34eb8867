package dev.parley.amqp.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.parley.amqp.message.SectionCodec.Encoded;
import dev.parley.jms.message.JmsMessage;
import dev.parley.jms.message.JmsStreamMessage;
import dev.parley.jms.message.JmsTextMessage;
import jakarta.jms.JMSException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.messaging.AmqpSequence;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.Data;
import org.jspecify.annotations.Nullable;

/**
 * The body of a stored message, as AMQP's sections.
 *
 * @param stored the bytes that the broker has for the body
 */
@SuppressWarnings("ArrayRecordComponent") // A body can be large, so it is not copied.
record OutgoingBody(JmsMessage message, byte[] stored) {
    /** By the JMS mapping. The metadata is told the message's type. */
    List<?> sections(Metadata metadata) throws JMSException {
        JmsType type = JmsType.of(message);
        metadata.annotate(JmsType.ANNOTATION, type.number());
        if (type == JmsType.OBJECT
                || (type == JmsType.BYTES && metadata.properties().getContentType() == null)) {
            metadata.changeProperties()
                    .setContentType(type == JmsType.OBJECT ? ContentTypes.SERIALISED : ContentTypes.BYTES);
        }
        return switch (type) {
            case PLAIN -> List.of();
            case OBJECT, BYTES ->
                type == JmsType.OBJECT && stored.length == 0 ? List.of() : List.of(new Data(new Binary(stored)));
            case STREAM -> List.of(new AmqpSequence((List<?>) value()));
            case TEXT, MAP -> List.of(new AmqpValue(value()));
        };
    }

    /** In the form in which an AMQP client has sent it. Empty if the body no longer fits that, as after a correction. */
    Optional<List<?>> sectionsAs(BodyForm form, Metadata metadata, SectionCodec codec) {
        try {
            return switch (form.kind()) {
                case NONE -> stored.length == 0 ? Optional.of(List.of()) : Optional.empty();
                case DATA -> Optional.of(asData(form.lengths(), metadata));
                case VALUE -> Optional.of(List.of(new AmqpValue(value())));
                case SEQUENCE ->
                    value() instanceof List<?> items ? Optional.of(List.of(new AmqpSequence(items))) : Optional.empty();
                case ENCODED -> {
                    List<Encoded> sections = codec.split(stored);
                    yield sections.stream().allMatch(Encoded::isBody) ? Optional.of(sections) : Optional.empty();
                }
            };
        } catch (JMSException doesNotFit) {
            return Optional.empty();
        }
    }

    private List<Data> asData(List<Integer> lengths, Metadata metadata) {
        Charset charset =
                ContentTypes.charsetOf(metadata.properties().getContentType()).orElse(UTF_8);
        String text = message instanceof JmsTextMessage own && !charset.equals(UTF_8) ? own.getText() : null;
        byte[] bytes = text == null ? stored : text.getBytes(charset);
        if (lengths.isEmpty()
                || lengths.stream().anyMatch(length -> length < 0)
                || lengths.stream().mapToLong(Integer::longValue).sum() != bytes.length) {
            return List.of(new Data(new Binary(bytes)));
        }
        List<Data> sections = new ArrayList<>();
        int start = 0;
        for (int length : lengths) {
            sections.add(new Data(new Binary(bytes, start, length)));
            start += length;
        }
        return sections;
    }

    private @Nullable Object value() throws JMSException {
        return AmqpValues.toAmqp(
                switch (JmsType.of(message)) {
                    case PLAIN -> null;
                    case BYTES -> stored;
                    case TEXT, OBJECT -> message.getBody(Object.class);
                    case MAP -> requireNonNullElse(message.getBody(Object.class), Map.of());
                    case STREAM -> ((JmsStreamMessage) message).items();
                });
    }
}
