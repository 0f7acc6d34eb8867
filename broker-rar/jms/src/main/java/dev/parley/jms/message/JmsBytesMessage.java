package dev.parley.jms.message;

import static java.util.Objects.requireNonNull;

import dev.parley.OutgoingMessage;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A message whose body is bytes, as {@link DataOutputStream} writes them. A read that fails leaves the position where it was. */
public final class JmsBytesMessage extends JmsMessage implements BytesMessage {
    private interface Read<T> {
        T from(DataInputStream in) throws IOException;
    }

    private interface Write {
        void to(DataOutputStream out) throws IOException;
    }

    private ByteArrayOutputStream written = new ByteArrayOutputStream();
    /** The body once it is read-only; null while it is being written. */
    private byte @Nullable [] content;

    private int position;

    public JmsBytesMessage() {}

    /** With a body that is read-only, and is not copied. */
    public JmsBytesMessage(byte[] content) {
        this.content = content;
    }

    static JmsBytesMessage copyOf(BytesMessage foreign) throws JMSException {
        JmsBytesMessage copy = new JmsBytesMessage();
        foreign.reset();
        byte[] buffer = new byte[8192];
        for (int count = foreign.readBytes(buffer); count > 0; count = foreign.readBytes(buffer)) {
            copy.writeBytes(buffer, 0, count);
        }
        return copy;
    }

    @Override
    public long getBodyLength() throws JMSException {
        return readable().length;
    }

    @Override
    public boolean readBoolean() throws JMSException {
        return read(DataInputStream::readBoolean);
    }

    @Override
    public byte readByte() throws JMSException {
        return read(DataInputStream::readByte);
    }

    @Override
    public short readShort() throws JMSException {
        return read(DataInputStream::readShort);
    }

    @Override
    public int readInt() throws JMSException {
        return read(DataInputStream::readInt);
    }

    @Override
    public long readLong() throws JMSException {
        return read(DataInputStream::readLong);
    }

    @Override
    public float readFloat() throws JMSException {
        return read(DataInputStream::readFloat);
    }

    @Override
    public double readDouble() throws JMSException {
        return read(DataInputStream::readDouble);
    }

    @Override
    public char readChar() throws JMSException {
        return read(DataInputStream::readChar);
    }

    @Override
    public int readUnsignedByte() throws JMSException {
        return read(DataInputStream::readUnsignedByte);
    }

    @Override
    public int readUnsignedShort() throws JMSException {
        return read(DataInputStream::readUnsignedShort);
    }

    @Override
    public String readUTF() throws JMSException {
        return read(in -> in.readUTF());
    }

    @Override
    public int readBytes(byte[] buffer) throws JMSException {
        return readBytes(buffer, buffer.length);
    }

    @Override
    public int readBytes(byte[] buffer, int length) throws JMSException {
        return read(in -> in.read(buffer, 0, length));
    }

    @Override
    public void writeBoolean(boolean value) throws JMSException {
        write(out -> out.writeBoolean(value));
    }

    @Override
    public void writeByte(byte value) throws JMSException {
        write(out -> out.writeByte(value));
    }

    @Override
    public void writeShort(short value) throws JMSException {
        write(out -> out.writeShort(value));
    }

    @Override
    public void writeInt(int value) throws JMSException {
        write(out -> out.writeInt(value));
    }

    @Override
    public void writeLong(long value) throws JMSException {
        write(out -> out.writeLong(value));
    }

    @Override
    public void writeFloat(float value) throws JMSException {
        write(out -> out.writeFloat(value));
    }

    @Override
    public void writeDouble(double value) throws JMSException {
        write(out -> out.writeDouble(value));
    }

    @Override
    public void writeChar(char value) throws JMSException {
        write(out -> out.writeChar(value));
    }

    @Override
    public void writeUTF(String value) throws JMSException {
        write(out -> out.writeUTF(value));
    }

    @Override
    public void writeBytes(byte[] value) throws JMSException {
        write(out -> out.write(value));
    }

    @Override
    public void writeBytes(byte[] value, int offset, int length) throws JMSException {
        write(out -> out.write(value, offset, length));
    }

    @Override
    public void writeObject(Object value) throws JMSException {
        requireWritable();
        requireNonNull(value, "A BytesMessage cannot hold null.");
        if (value instanceof Boolean truth) {
            writeBoolean(truth);
        } else if (value instanceof Character character) {
            writeChar(character);
        } else if (value instanceof Byte number) {
            writeByte(number);
        } else if (value instanceof Short number) {
            writeShort(number);
        } else if (value instanceof Integer number) {
            writeInt(number);
        } else if (value instanceof Long number) {
            writeLong(number);
        } else if (value instanceof Float number) {
            writeFloat(number);
        } else if (value instanceof Double number) {
            writeDouble(number);
        } else if (value instanceof String text) {
            writeUTF(text);
        } else {
            writeBytes((byte[]) requireNonNull(TypeConversions.item(value)));
        }
    }

    @Override
    public void reset() {
        content = bytes();
        written = new ByteArrayOutputStream();
        position = 0;
        makeReadOnly();
    }

    @Override
    void eraseBody() {
        content = null;
        written = new ByteArrayOutputStream();
    }

    @Override
    void rewind() {
        reset();
    }

    @Override
    @Nullable
    Object body() {
        return bytes().length == 0 ? null : bytes().clone();
    }

    @Override
    OutgoingMessage payload(String type) {
        return BodyKind.BYTES.mark(OutgoingMessage.of(type, bytes()));
    }

    private byte[] bytes() {
        return content != null ? content : written.toByteArray();
    }

    private byte[] readable() throws JMSException {
        requireReadable();
        return bytes();
    }

    private <T> T read(Read<T> read) throws JMSException {
        byte[] bytes = readable();
        ByteArrayInputStream rest = new ByteArrayInputStream(bytes, position, bytes.length - position);
        try {
            T value = read.from(new DataInputStream(rest));
            position = bytes.length - rest.available();
            return value;
        } catch (EOFException e) {
            throw JmsErrors.causedBy(
                    e, new MessageEOFException("The message has only " + (bytes.length - position) + " bytes left."));
        } catch (IOException e) {
            throw JmsErrors.causedBy(
                    e,
                    new MessageFormatException(
                            "The bytes at offset " + position + " are no string: " + e.getMessage()));
        }
    }

    private void write(Write write) throws JMSException {
        requireWritable();
        try {
            write.to(new DataOutputStream(written));
        } catch (IOException e) {
            throw JmsErrors.causedBy(
                    e,
                    new MessageFormatException(
                            "writeUTF takes at most 65,535 bytes. Write a longer string with writeBytes."));
        }
    }
}
