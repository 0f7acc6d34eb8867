package dev.parley.jms.message;

import dev.parley.OutgoingMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.StreamMessage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message whose body is a sequence of typed values. A read that fails leaves the position where it was. */
public final class JmsStreamMessage extends JmsMessage implements StreamMessage {
    private static final int BETWEEN_ITEMS = -1;

    private interface Conversion<T extends @Nullable Object> {
        T apply(@Nullable Object item) throws MessageFormatException;
    }

    private final List<@Nullable Object> items;
    private int position;
    /** How much of a byte array has been read, while that is under way. */
    private int offset = BETWEEN_ITEMS;

    public JmsStreamMessage() {
        this(new ArrayList<>());
    }

    JmsStreamMessage(List<@Nullable Object> items) {
        this.items = items;
    }

    static JmsStreamMessage copyOf(StreamMessage foreign) throws JMSException {
        JmsStreamMessage copy = new JmsStreamMessage();
        foreign.reset();
        try {
            while (true) {
                copy.writeObject(foreign.readObject());
            }
        } catch (MessageEOFException end) {
            return copy;
        }
    }

    @Override
    public boolean readBoolean() throws JMSException {
        return read(TypeConversions::toBoolean);
    }

    @Override
    public byte readByte() throws JMSException {
        return read(TypeConversions::toByte);
    }

    @Override
    public short readShort() throws JMSException {
        return read(TypeConversions::toShort);
    }

    @Override
    public int readInt() throws JMSException {
        return read(TypeConversions::toInt);
    }

    @Override
    public long readLong() throws JMSException {
        return read(TypeConversions::toLong);
    }

    @Override
    public float readFloat() throws JMSException {
        return read(TypeConversions::toFloat);
    }

    @Override
    public double readDouble() throws JMSException {
        return read(TypeConversions::toDouble);
    }

    @Override
    public char readChar() throws JMSException {
        return read(TypeConversions::toChar);
    }

    @Override
    public @Nullable String readString() throws JMSException {
        return this.<@Nullable String>read(TypeConversions::toText);
    }

    @Override
    public @Nullable Object readObject() throws JMSException {
        return this.<@Nullable Object>read(TypeConversions::copy);
    }

    @Override
    public int readBytes(byte[] buffer) throws JMSException {
        Object item = current();
        byte[] bytes = item instanceof byte[] array ? array : TypeConversions.toBytes(item);
        if (bytes == null || offset == bytes.length) {
            advance();
            return -1;
        }
        int from = Math.max(offset, 0);
        int count = Math.min(buffer.length, bytes.length - from);
        System.arraycopy(bytes, from, buffer, 0, count);
        offset = from + count;
        if (count < buffer.length) {
            advance();
        }
        return count;
    }

    @Override
    public void writeBoolean(boolean value) throws JMSException {
        writeObject(value);
    }

    @Override
    public void writeByte(byte value) throws JMSException {
        writeObject(value);
    }

    @Override
    public void writeShort(short value) throws JMSException {
        writeObject(value);
    }

    @Override
    public void writeInt(int value) throws JMSException {
        writeObject(value);
    }

    @Override
    public void writeLong(long value) throws JMSException {
        writeObject(value);
    }

    @Override
    public void writeFloat(float value) throws JMSException {
        writeObject(value);
    }

    @Override
    public void writeDouble(double value) throws JMSException {
        writeObject(value);
    }

    @Override
    public void writeChar(char value) throws JMSException {
        writeObject(value);
    }

    @Override
    public void writeString(@Nullable String value) throws JMSException {
        writeObject(value);
    }

    @Override
    public void writeBytes(byte @Nullable [] value) throws JMSException {
        writeObject(value);
    }

    @Override
    public void writeBytes(byte[] value, int offset, int length) throws JMSException {
        requireWritable();
        items.add(TypeConversions.slice(value, offset, length));
    }

    @Override
    public void writeObject(@Nullable Object value) throws JMSException {
        requireWritable();
        items.add(TypeConversions.item(value));
    }

    /** All the values, whatever has been read. The arrays among them are not copied. */
    public List<@Nullable Object> items() {
        return Collections.unmodifiableList(items);
    }

    @Override
    public void reset() {
        makeReadOnly();
        position = 0;
        offset = BETWEEN_ITEMS;
    }

    @Override
    void eraseBody() {
        items.clear();
    }

    @Override
    Object body() throws JMSException {
        throw new MessageFormatException(
                "The body of a StreamMessage cannot be had in one piece. Use its read methods.");
    }

    @Override
    OutgoingMessage payload(String type) {
        return BodyKind.STREAM.mark(OutgoingMessage.of(type, ValueCodec.encode(items)));
    }

    private <T extends @Nullable Object> T read(Conversion<T> conversion) throws JMSException {
        // The last readBytes read the array to its end, but filled its buffer and so did not move past it.
        if (current() instanceof byte[] bytes && offset == bytes.length) {
            advance();
        }
        if (offset != BETWEEN_ITEMS) {
            throw new MessageFormatException("A byte array has been read in part. Finish it with readBytes first.");
        }
        T value = conversion.apply(current());
        advance();
        return value;
    }

    private @Nullable Object current() throws JMSException {
        requireReadable();
        if (position >= items.size()) {
            throw new MessageEOFException("All " + items.size() + " values of the message have been read.");
        }
        return items.get(position);
    }

    private void advance() {
        position++;
        offset = BETWEEN_ITEMS;
    }
}
