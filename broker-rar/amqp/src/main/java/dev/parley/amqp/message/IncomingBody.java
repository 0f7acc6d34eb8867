package dev.parley.amqp.message;

import static java.util.Objects.requireNonNullElse;

import dev.parley.amqp.message.SectionCodec.Encoded;
import dev.parley.jms.message.AllowedClasses;
import dev.parley.jms.message.JmsBytesMessage;
import dev.parley.jms.message.JmsMapMessage;
import dev.parley.jms.message.JmsMessage;
import dev.parley.jms.message.JmsObjectMessage;
import dev.parley.jms.message.JmsStreamMessage;
import dev.parley.jms.message.JmsTextMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.messaging.AmqpSequence;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.Data;
import org.jspecify.annotations.Nullable;

/** An AMQP body as the JMS message that holds it, from which {@link OutgoingBody} gets it back. */
record IncomingBody(JmsMessage message, BodyForm form) {
    /** {@code largestStructure} limits the bytes of a list or a map, which take many times that decoded. */
    static IncomingBody of(List<Encoded> body, Metadata metadata, SectionCodec codec, int largestStructure)
            throws JMSException {
        JmsType named = JmsType.namedIn(metadata);
        if (body.isEmpty()) {
            return new IncomingBody(requireNonNullElse(named, JmsType.PLAIN).empty(), BodyForm.of(BodyForm.Kind.NONE));
        }
        if (body.stream().allMatch(section -> section.type() == Data.class)) {
            return ofData(body, metadata, codec);
        }
        long size = body.stream().mapToLong(Encoded::size).sum();
        if (body.size() == 1 && codec.isFlat(body.get(0))) {
            return ofValues(body, named, codec);
        }
        if (size > largestStructure) {
            throw new MessageFormatException(
                    "The message's body is a list or a map of %d bytes, and the limit for those is %d. Send it as bytes or text."
                            .formatted(size, largestStructure));
        }
        return LargeStructures.convert(size, () -> ofValues(body, named, codec));
    }

    private static IncomingBody ofValues(List<Encoded> body, @Nullable JmsType named, SectionCodec codec)
            throws JMSException {
        List<@Nullable Object> values = new ArrayList<>();
        for (Encoded section : body) {
            Object decoded = codec.decode(section, Object.class);
            values.add(
                    decoded instanceof AmqpValue value
                            ? value.getValue()
                            : decoded instanceof AmqpSequence sequence ? sequence.getValue() : decoded);
        }
        boolean isValue = body.get(0).type() == AmqpValue.class;
        if (values.size() > 1
                || (!isValue && values.get(0) == null)
                || !AmqpValues.hasJavaForm(values.get(0))
                || (AmqpValues.hasChar(values.get(0)) && body.get(0).mayHaveWideChar())) {
            return new IncomingBody(new JmsBytesMessage(codec.encode(body)), BodyForm.of(BodyForm.Kind.ENCODED));
        }
        return new IncomingBody(
                ofValue(values.get(0), named), BodyForm.of(isValue ? BodyForm.Kind.VALUE : BodyForm.Kind.SEQUENCE));
    }

    private static IncomingBody ofData(List<Encoded> body, Metadata metadata, SectionCodec codec) throws JMSException {
        List<byte[]> parts = new ArrayList<>();
        for (Encoded section : body) {
            Binary part = codec.decode(section, Data.class).getValue();
            parts.add(part == null ? new byte[0] : AmqpValues.bytesOf(part));
        }
        if (parts.size() == 1) {
            return new IncomingBody(ofBytes(parts.get(0), metadata), BodyForm.of(BodyForm.Kind.DATA));
        }
        List<Integer> lengths = parts.stream().map(part -> part.length).toList();
        ByteBuffer whole =
                ByteBuffer.allocate(lengths.stream().mapToInt(Integer::intValue).sum());
        parts.forEach(whole::put);
        return new IncomingBody(ofBytes(whole.array(), metadata), new BodyForm(BodyForm.Kind.DATA, lengths));
    }

    /** Bytes become text only if that text gives the same bytes back. */
    private static JmsMessage ofBytes(byte[] bytes, Metadata metadata) {
        Symbol type = metadata.properties().getContentType();
        if (ContentTypes.SERIALISED.equals(type)) {
            return new JmsObjectMessage(bytes, new AllowedClasses(List.of(), null));
        }
        return ContentTypes.charsetOf(type)
                .filter(charset -> JmsType.namedIn(metadata) != JmsType.BYTES
                        && metadata.properties().getContentEncoding() == null)
                .flatMap(charset -> Optional.of(new String(bytes, charset))
                        .filter(text -> Arrays.equals(text.getBytes(charset), bytes)))
                .<JmsMessage>map(JmsTextMessage::new)
                .orElseGet(() -> new JmsBytesMessage(bytes));
    }

    private static JmsMessage ofValue(@Nullable Object value, @Nullable JmsType named) throws JMSException {
        if (value == null) {
            return (named == JmsType.TEXT || named == JmsType.OBJECT ? named : JmsType.PLAIN).empty();
        }
        if (named != JmsType.OBJECT) {
            if (value instanceof String text) {
                return new JmsTextMessage(text);
            } else if (value instanceof Binary bytes) {
                return new JmsBytesMessage(AmqpValues.bytesOf(bytes));
            } else if (value instanceof Map<?, ?> map && isFlat(map)) {
                return ofMap(map);
            } else if (value instanceof List<?> list && list.stream().allMatch(AmqpValues::isItem)) {
                return ofList(list);
            }
        }
        JmsObjectMessage message = new JmsObjectMessage();
        message.setObject((Serializable) AmqpValues.toJava(value));
        return message;
    }

    private static boolean isFlat(Map<?, ?> map) {
        return map.entrySet().stream()
                .allMatch(entry -> entry.getKey() instanceof String name
                        && !name.isEmpty()
                        && AmqpValues.isItem(entry.getValue()));
    }

    private static JmsMessage ofMap(Map<?, ?> map) throws JMSException {
        JmsMapMessage message = new JmsMapMessage();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            message.setObject((String) entry.getKey(), AmqpValues.toJava(entry.getValue()));
        }
        return message;
    }

    private static JmsMessage ofList(List<?> list) throws JMSException {
        JmsStreamMessage message = new JmsStreamMessage();
        for (Object item : list) {
            message.writeObject(AmqpValues.toJava(item));
        }
        return message;
    }
}
