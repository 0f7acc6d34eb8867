package dev.parley.jms.message;

import dev.parley.OutgoingMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message whose body is named values. */
public final class JmsMapMessage extends JmsMessage implements MapMessage {
    private final Map<String, @Nullable Object> entries = new LinkedHashMap<>();

    static JmsMapMessage copyOf(MapMessage foreign) throws JMSException {
        JmsMapMessage copy = new JmsMapMessage();
        for (Enumeration<?> names = foreign.getMapNames(); names.hasMoreElements(); ) {
            String name = (String) names.nextElement();
            copy.setObject(name, foreign.getObject(name));
        }
        return copy;
    }

    static JmsMapMessage decode(byte[] body) throws IOException {
        JmsMapMessage message = new JmsMapMessage();
        for (Iterator<@Nullable Object> items = ValueCodec.decode(body).iterator(); items.hasNext(); ) {
            if (!(items.next() instanceof String name) || !items.hasNext()) {
                throw new IOException("The body is not names and values in turn.");
            }
            message.entries.put(name, items.next());
        }
        return message;
    }

    @Override
    public boolean getBoolean(String name) throws JMSException {
        return TypeConversions.toBoolean(entries.get(name));
    }

    @Override
    public byte getByte(String name) throws JMSException {
        return TypeConversions.toByte(entries.get(name));
    }

    @Override
    public short getShort(String name) throws JMSException {
        return TypeConversions.toShort(entries.get(name));
    }

    @Override
    public int getInt(String name) throws JMSException {
        return TypeConversions.toInt(entries.get(name));
    }

    @Override
    public long getLong(String name) throws JMSException {
        return TypeConversions.toLong(entries.get(name));
    }

    @Override
    public float getFloat(String name) throws JMSException {
        return TypeConversions.toFloat(entries.get(name));
    }

    @Override
    public double getDouble(String name) throws JMSException {
        return TypeConversions.toDouble(entries.get(name));
    }

    @Override
    public char getChar(String name) throws JMSException {
        return TypeConversions.toChar(entries.get(name));
    }

    @Override
    public @Nullable String getString(String name) throws JMSException {
        return TypeConversions.toText(entries.get(name));
    }

    @Override
    public byte @Nullable [] getBytes(String name) throws JMSException {
        return TypeConversions.toBytes(entries.get(name));
    }

    @Override
    public @Nullable Object getObject(String name) {
        return TypeConversions.copy(entries.get(name));
    }

    @Override
    public Enumeration<String> getMapNames() {
        return Collections.enumeration(List.copyOf(entries.keySet()));
    }

    @Override
    public boolean itemExists(String name) {
        return entries.containsKey(name);
    }

    @Override
    public void setBoolean(String name, boolean value) throws JMSException {
        setObject(name, value);
    }

    @Override
    public void setByte(String name, byte value) throws JMSException {
        setObject(name, value);
    }

    @Override
    public void setShort(String name, short value) throws JMSException {
        setObject(name, value);
    }

    @Override
    public void setInt(String name, int value) throws JMSException {
        setObject(name, value);
    }

    @Override
    public void setLong(String name, long value) throws JMSException {
        setObject(name, value);
    }

    @Override
    public void setFloat(String name, float value) throws JMSException {
        setObject(name, value);
    }

    @Override
    public void setDouble(String name, double value) throws JMSException {
        setObject(name, value);
    }

    @Override
    public void setChar(String name, char value) throws JMSException {
        setObject(name, value);
    }

    @Override
    public void setString(String name, @Nullable String value) throws JMSException {
        setObject(name, value);
    }

    @Override
    public void setBytes(String name, byte @Nullable [] value) throws JMSException {
        setObject(name, value);
    }

    @Override
    public void setBytes(String name, byte[] value, int offset, int length) throws JMSException {
        setObject(TypeConversions.name(name), TypeConversions.slice(value, offset, length));
    }

    @Override
    public void setObject(String name, @Nullable Object value) throws JMSException {
        requireWritable();
        entries.put(TypeConversions.name(name), TypeConversions.item(value));
    }

    @Override
    void eraseBody() {
        entries.clear();
    }

    @Override
    @Nullable
    Object body() {
        Map<String, @Nullable Object> copy = new LinkedHashMap<>();
        entries.forEach((name, value) -> copy.put(name, TypeConversions.copy(value)));
        return copy.isEmpty() ? null : copy;
    }

    @Override
    OutgoingMessage payload(String type) {
        List<@Nullable Object> items = new ArrayList<>();
        entries.forEach((name, value) -> {
            items.add(name);
            items.add(value);
        });
        return BodyKind.MAP.mark(OutgoingMessage.of(type, ValueCodec.encode(items)));
    }
}
