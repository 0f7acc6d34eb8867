package dev.parley.amqp.message;

import static java.util.Objects.requireNonNullElse;

import dev.parley.amqp.message.SectionCodec.Encoded;
import jakarta.jms.MessageFormatException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.messaging.ApplicationProperties;
import org.apache.qpid.proton.amqp.messaging.DeliveryAnnotations;
import org.apache.qpid.proton.amqp.messaging.Footer;
import org.apache.qpid.proton.amqp.messaging.Header;
import org.apache.qpid.proton.amqp.messaging.MessageAnnotations;
import org.apache.qpid.proton.amqp.messaging.Properties;
import org.jspecify.annotations.Nullable;

/** The sections of a message other than its body. Those that are not changed are written as they were read. */
final class Metadata {
    /** In bytes. They are stored in Base64 beside their JMS form, and both must fit among a message's headers. */
    static final int LARGEST = 24 << 10;

    private final Map<Class<?>, Encoded> asRead = new HashMap<>();
    private Header header = new Header();
    private final Map<Symbol, Object> annotations = new LinkedHashMap<>();
    private Properties properties = new Properties();
    private final Map<String, @Nullable Object> applicationProperties = new LinkedHashMap<>();

    /** Leaves out the body, and the delivery annotations, which are for one hop. */
    static Metadata of(List<Encoded> sections, SectionCodec codec) throws MessageFormatException {
        List<Encoded> own = sections.stream()
                .filter(section -> !section.isBody() && section.type() != DeliveryAnnotations.class)
                .toList();
        long size = own.stream().mapToLong(Encoded::size).sum();
        if (size > LARGEST) {
            throw new MessageFormatException(
                    "The message's properties and annotations take %d bytes, and the limit is %d. Put large values into the body."
                            .formatted(size, LARGEST));
        }
        Metadata metadata = new Metadata();
        for (Encoded section : own) {
            if (metadata.asRead.put(section.type(), section) != null) {
                throw new MessageFormatException("The message has its section %s twice. Correct the sender."
                        .formatted(section.type().getSimpleName()));
            }
            metadata.take(codec.decode(section, Object.class));
        }
        return metadata;
    }

    /** It is written anew for each delivery, so it may be changed. */
    Header header() {
        return header;
    }

    Properties properties() {
        return properties;
    }

    Properties changeProperties() {
        asRead.remove(Properties.class);
        return properties;
    }

    @Nullable
    Object annotation(Symbol name) {
        return annotations.get(name);
    }

    void annotate(Symbol name, Object value) {
        if (!value.equals(annotations.put(name, value))) {
            asRead.remove(MessageAnnotations.class);
        }
    }

    Map<String, @Nullable Object> applicationProperties() {
        return applicationProperties;
    }

    /** Null removes the property. */
    void setApplicationProperty(String name, @Nullable Object value) {
        asRead.remove(ApplicationProperties.class);
        if (value == null) {
            applicationProperties.remove(name);
        } else {
            applicationProperties.put(name, value);
        }
    }

    /** All sections of the message that has this body, in their order. */
    List<Object> around(List<?> body) {
        List<Object> sections = new ArrayList<>(List.of(header));
        add(sections, new MessageAnnotations(annotations), annotations.isEmpty());
        add(sections, properties, isEmpty(properties));
        add(sections, new ApplicationProperties(applicationProperties), applicationProperties.isEmpty());
        sections.addAll(body);
        Optional.ofNullable(asRead.get(Footer.class)).ifPresent(sections::add);
        return sections;
    }

    private void add(List<Object> sections, Object section, boolean empty) {
        Encoded unchanged = asRead.get(section.getClass());
        if (unchanged != null || !empty) {
            sections.add(requireNonNullElse(unchanged, section));
        }
    }

    private static boolean isEmpty(Properties properties) {
        return Stream.of(
                        properties.getMessageId(),
                        properties.getUserId(),
                        properties.getTo(),
                        properties.getSubject(),
                        properties.getReplyTo(),
                        properties.getCorrelationId(),
                        properties.getContentType(),
                        properties.getContentEncoding(),
                        properties.getAbsoluteExpiryTime(),
                        properties.getCreationTime(),
                        properties.getGroupId(),
                        properties.getGroupSequence(),
                        properties.getReplyToGroupId())
                .allMatch(Objects::isNull);
    }

    private void take(Object section) throws MessageFormatException {
        if (section instanceof Header given) {
            header = given;
        } else if (section instanceof Properties given) {
            properties = given;
        } else if (section instanceof MessageAnnotations given && given.getValue() != null) {
            annotations.putAll(given.getValue());
        } else if (section instanceof ApplicationProperties given && given.getValue() != null) {
            Map<?, ?> named = given.getValue();
            if (!named.keySet().stream().allMatch(String.class::isInstance)) {
                throw new MessageFormatException(
                        "The name of an application property is not a string. Correct the sender.");
            }
            applicationProperties.putAll(given.getValue());
        }
    }
}
