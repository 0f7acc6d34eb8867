package dev.parley.amqp.message;

import static java.util.Objects.requireNonNullElse;

import dev.parley.jms.support.JmsErrors;
import jakarta.jms.MessageFormatException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.messaging.AmqpSequence;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.ApplicationProperties;
import org.apache.qpid.proton.amqp.messaging.Data;
import org.apache.qpid.proton.amqp.messaging.DeliveryAnnotations;
import org.apache.qpid.proton.amqp.messaging.Footer;
import org.apache.qpid.proton.amqp.messaging.Header;
import org.apache.qpid.proton.amqp.messaging.MessageAnnotations;
import org.apache.qpid.proton.amqp.messaging.Properties;
import org.apache.qpid.proton.codec.AMQPDefinedTypes;
import org.apache.qpid.proton.codec.DecoderImpl;
import org.apache.qpid.proton.codec.DroppingWritableBuffer;
import org.apache.qpid.proton.codec.EncoderImpl;
import org.apache.qpid.proton.codec.EncodingCodes;
import org.apache.qpid.proton.codec.TypeConstructor;
import org.apache.qpid.proton.codec.WritableBuffer;
import org.jspecify.annotations.Nullable;

/** Has Proton read and write the sections of messages. For one thread at a time. */
public final class SectionCodec {
    /** How deep lists, maps and described values may be nested. */
    public static final int DEEPEST = 32;

    /** A section that has not been decoded. */
    record Encoded(Class<?> type, ByteBuffer bytes) {
        int size() {
            return bytes.remaining();
        }

        /** Whether the bytes may hold a char above U+FFFF, of which Proton would keep only the low 16 bits. */
        boolean mayHaveWideChar() {
            return IntStream.range(0, size() - Integer.BYTES)
                    .anyMatch(at -> bytes.get(at) == EncodingCodes.CHAR
                            && Character.isSupplementaryCodePoint(bytes.getInt(at + 1)));
        }

        boolean isBody() {
            return type == Data.class || type == AmqpValue.class || type == AmqpSequence.class;
        }
    }

    private static final Set<Class<?>> SECTIONS = Set.of(
            Header.class,
            DeliveryAnnotations.class,
            MessageAnnotations.class,
            Properties.class,
            ApplicationProperties.class,
            Data.class,
            AmqpValue.class,
            AmqpSequence.class,
            Footer.class);

    private static final int MOST_SECTIONS = 1_000;

    /** Proton's encoder refers to the last string, list and map that it wrote, so it is replaced after a larger message. */
    private static final int KEPT_BYTES = 16 << 10;

    private DecoderImpl decoder;
    private EncoderImpl encoder;

    public SectionCodec() {
        renew();
    }

    /** The value in the body of a message to a transaction's coordinator. */
    public @Nullable Object valueOf(byte[] message) throws MessageFormatException {
        for (Encoded section : split(message)) {
            if (section.type() == AmqpValue.class && section.size() <= Metadata.LARGEST) {
                return decode(section, AmqpValue.class).getValue();
            }
        }
        return null;
    }

    /** Finds the sections without decoding them, so that their sizes can be checked first. */
    List<Encoded> split(byte[] message) throws MessageFormatException {
        ByteBuffer rest = ByteBuffer.wrap(message);
        return read(rest, () -> {
            List<Encoded> sections = new ArrayList<>();
            while (rest.hasRemaining()) {
                int start = rest.position();
                TypeConstructor<?> section = decoder.readConstructor();
                if (section == null || !SECTIONS.contains(section.getTypeClass())) {
                    throw new IllegalArgumentException("what starts at byte " + start + " is no section of a message");
                }
                if (sections.size() == MOST_SECTIONS) {
                    throw new IllegalArgumentException("it has more than " + MOST_SECTIONS + " sections");
                }
                section.skipValue();
                sections.add(new Encoded(
                        section.getTypeClass(),
                        ByteBuffer.wrap(message, start, rest.position() - start).slice()));
            }
            return sections;
        });
    }

    <T> T decode(Encoded section, Class<T> type) throws MessageFormatException {
        return read(section.bytes().duplicate(), () -> type.cast(decoder.readObject()));
    }

    /** Whether a body section holds just bytes or a string, which take little more heap decoded than encoded. */
    boolean isFlat(Encoded body) throws MessageFormatException {
        return body.type() == Data.class
                || read(body.bytes().duplicate(), () -> {
                    decoder.readConstructor();
                    Class<?> value = decoder.readConstructor().getTypeClass();
                    return value == String.class || value == Binary.class;
                });
    }

    /** Writes sections one after another. Those that are {@link Encoded} are copied as they are. */
    byte[] encode(List<?> sections) {
        DroppingWritableBuffer size = new DroppingWritableBuffer();
        write(sections, size);
        ByteBuffer bytes = ByteBuffer.allocate(size.position());
        write(sections, new WritableBuffer.ByteBufferWrapper(bytes) {
            /** Proton asks for more room than it uses, and the size is known to be exact. */
            @Override
            public void ensureRemaining(int estimate) {}
        });
        if (bytes.capacity() > KEPT_BYTES) {
            renew();
        }
        return bytes.array();
    }

    private void renew() {
        decoder = new DecoderImpl();
        encoder = new EncoderImpl(decoder);
        AMQPDefinedTypes.registerAllTypes(decoder, encoder);
        decoder.setMaxDecodeDepth(DEEPEST);
    }

    private void write(List<?> sections, WritableBuffer out) {
        encoder.setByteBuffer(out);
        try {
            for (Object section : sections) {
                if (section instanceof Encoded encoded) {
                    out.put(encoded.bytes().duplicate());
                } else {
                    encoder.writeObject(section);
                }
            }
        } finally {
            encoder.setByteBuffer((WritableBuffer) null);
        }
    }

    private <T> T read(ByteBuffer bytes, Supplier<T> reading) throws MessageFormatException {
        decoder.setByteBuffer(bytes);
        try {
            return reading.get();
        } catch (RuntimeException e) {
            throw JmsErrors.causedBy(
                    e,
                    new MessageFormatException(
                            "The message is not valid AMQP 1.0, or is nested more than %d deep: %s. Correct the sender."
                                    .formatted(DEEPEST, requireNonNullElse(e.getMessage(), "it ends too early"))));
        } finally {
            decoder.setBuffer(null);
        }
    }
}
