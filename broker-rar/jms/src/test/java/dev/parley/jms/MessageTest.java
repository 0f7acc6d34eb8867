package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.BytesMessage;
import jakarta.jms.Destination;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotReadableException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.io.Serializable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import javax.naming.Referenceable;
import javax.naming.spi.NamingManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MessageTest extends JmsTest {
    private static final List<Object> VALUES =
            List.of(true, (byte) 1, (short) 2, 3, 4L, 5.5f, 6.5d, "\u00e9\ud83d\ude00");

    record Parcel(String content) implements Serializable {}

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyBodyAndPropertySurvivesWhoeverMadeTheMessage(boolean foreign) throws JMSException {
        MapMessage map = context.createMapMessage();
        StreamMessage stream = context.createStreamMessage();
        BytesMessage bytes = context.createBytesMessage();
        Message bare = context.createMessage();
        List<Object> items = new ArrayList<>(VALUES);
        items.addAll(Arrays.asList('c', null, "half \ud83d", new byte[] {7}));
        for (int i = 0; i < items.size(); i++) {
            map.setObject("v" + i, items.get(i));
            stream.writeObject(items.get(i));
            bare.setObjectProperty("v" + i, VALUES.get(i % VALUES.size()));
        }
        bytes.writeUTF("tea");
        for (Message message : List.of(
                map,
                stream,
                bytes,
                bare,
                context.createObjectMessage(7),
                context.createTextMessage(),
                context.createTextMessage(""))) {
            context.createProducer().send(ORDERS, foreign ? disguise(message) : message);
            assertThat(message.getJMSMessageID()).startsWith("ID:");
        }
        map = (MapMessage) next(ORDERS);
        stream = (StreamMessage) next(ORDERS);
        assertThat(((BytesMessage) next(ORDERS)).readUTF()).isEqualTo("tea");
        bare = next(ORDERS);
        for (int i = 0; i < items.size(); i++) {
            assertThat(map.getObject("v" + i)).isEqualTo(items.get(i));
            assertThat(stream.readObject()).isEqualTo(items.get(i));
            assertThat(bare.getObjectProperty("v" + i)).isEqualTo(VALUES.get(i % VALUES.size()));
        }
        assertThat(next(ORDERS).getBody(Number.class)).isEqualTo(7);
        assertThat(((TextMessage) next(ORDERS)).getText()).isNull();
        assertThat(((TextMessage) next(ORDERS)).getText()).isEmpty();
    }

    @Test
    void aFailedReadKeepsItsPlace() throws JMSException {
        StreamMessage stream = context.createStreamMessage();
        stream.writeString("x");
        stream.writeBytes(new byte[] {1, 2, 3, 4});
        stream.writeBytes(new byte[0]);
        stream.reset();
        assertRefused(NumberFormatException.class, stream::readInt);
        assertThat(stream.readString()).isEqualTo("x");
        byte[] buffer = new byte[2];
        assertThat(stream.readBytes(buffer)).isEqualTo(2);
        assertRefused(MessageFormatException.class, stream::readObject);
        assertThat(List.of(stream.readBytes(buffer), stream.readBytes(buffer), stream.readBytes(buffer)))
                .containsExactly(2, -1, 0);
        assertRefused(MessageEOFException.class, stream::readObject);

        BytesMessage bytes = context.createBytesMessage();
        bytes.writeShort((short) 5);
        assertRefused(MessageNotReadableException.class, bytes::getBodyLength);
        bytes.reset();
        assertRefused(MessageEOFException.class, bytes::readInt);
        assertThat(bytes.readShort()).isEqualTo((short) 5);
    }

    @Test
    void askingForTheTypeOfABodyDisturbsNeitherWritingNorReading() throws JMSException {
        BytesMessage bytes = context.createBytesMessage();
        bytes.writeInt(1);
        assertThat(bytes.isBodyAssignableTo(String.class)).isFalse();
        bytes.writeInt(2);
        assertThat(bytes.getBody(byte[].class)).hasSize(8);
        assertThat(bytes.readInt()).isEqualTo(1);
        assertThat(bytes.isBodyAssignableTo(byte[].class)).isTrue();
        assertThat(bytes.readInt()).isEqualTo(2);
    }

    @Test
    void anObjectIsReadOnlyIfItsClassesAreAllowed() throws JMSException {
        ArrayList<Object> values = new ArrayList<>(List.of(
                new BigDecimal("1.5"),
                LocalDate.EPOCH,
                Map.of("a", Set.of(1)),
                new HashMap<>(Map.of(1, new UUID(1, 2))),
                new TreeSet<>(Set.of("a")),
                Collections.singletonList('c'),
                Arrays.asList("a", "b")));
        context.createProducer()
                .send(ORDERS, values)
                .send(ORDERS, new Parcel("a"))
                .send(ORDERS, new Parcel("b"));
        assertThat(next(ORDERS).getBody(Object.class)).isEqualTo(values);
        assertRefused(MessageFormatException.class, ((ObjectMessage) next(ORDERS))::getObject)
                .hasMessageContaining(Parcel.class.getName(), "allowedClasses");
        JMSContext trusting = keep(factory(Map.of("allowedClasses", "com.example, dev.parley.jms"), false)
                .createContext());
        assertThat(trusting.createConsumer(ORDERS).receiveBodyNoWait(Parcel.class))
                .isEqualTo(new Parcel("b"));
    }

    @Test
    void anObjectsClassComesFromTheApplicationsLoader(@TempDir Path classes) throws Exception {
        Path source = Files.writeString(
                classes.resolve("Own.java"), "public record Own() implements java.io.Serializable {}");
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader application =
                new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
            Object own = application.loadClass("Own").getConstructor().newInstance();
            context.createProducer().send(ORDERS, (Serializable) own);
            Message message = keep(factory(Map.of("allowedClasses", "Own"), false)
                            .createContext())
                    .createConsumer(ORDERS)
                    .receiveNoWait();
            Thread.currentThread().setContextClassLoader(application);
            assertThat(message.getBody(Object.class)).isEqualTo(own);
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }

    @Test
    void aDestinationComesBackFromItsReference() throws Exception {
        for (Destination destination : List.of(ORDERS, NEWS)) {
            assertThat(NamingManager.getObjectInstance(((Referenceable) destination).getReference(), null, null, null))
                    .isEqualTo(destination);
        }
    }

    /** The same message, behind a class that is not Parley's. */
    private static Message disguise(Message message) {
        Class<?> type =
                Stream.of(message.getClass().getInterfaces()).findFirst().orElse(Message.class);
        return (Message) Proxy.newProxyInstance(
                MessageTest.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    try {
                        return method.invoke(message, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
