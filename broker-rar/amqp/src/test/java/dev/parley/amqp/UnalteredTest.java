package dev.parley.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerSession;
import dev.parley.OutgoingMessage;
import dev.parley.amqp.RawClient.Got;
import dev.parley.amqp.client.Conditions;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Date;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.Decimal32;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.UnknownDescribedType;
import org.apache.qpid.proton.amqp.UnsignedByte;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.UnsignedLong;
import org.apache.qpid.proton.amqp.UnsignedShort;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.AmqpSequence;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.ApplicationProperties;
import org.apache.qpid.proton.amqp.messaging.Data;
import org.apache.qpid.proton.amqp.messaging.DeliveryAnnotations;
import org.apache.qpid.proton.amqp.messaging.Footer;
import org.apache.qpid.proton.amqp.messaging.Header;
import org.apache.qpid.proton.amqp.messaging.MessageAnnotations;
import org.apache.qpid.proton.amqp.messaging.Properties;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;
import org.apache.qpid.proton.engine.Receiver;
import org.apache.qpid.proton.engine.Sender;
import org.apache.qpid.proton.message.Message;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What passes from AMQP to AMQP. */
@SuppressWarnings("JavaUtilDate")
class UnalteredTest extends AmqpTest {
    private static final Binary BYTES = new Binary(new byte[] {0, -1, 2});

    private RawClient client;
    private Sender sender;
    private Receiver receiver;

    @BeforeEach
    void connect() {
        client = raw();
        sender = client.sender("orders");
        receiver = client.receiver("orders", 1_000);
    }

    @Test
    void everyKindOfBodyArrivesByteForByte() {
        Map<Object, Object> nested = new LinkedHashMap<>(Map.of("lines", List.of(Map.of("sku", "A"), 2L)));
        nested.put(UUID.randomUUID(), null);
        List<List<Object>> bodies = List.of(
                List.of(),
                List.of(new AmqpValue(null)),
                List.of(new AmqpValue("")),
                List.of(new AmqpValue("Grüße 🙂 \0")),
                List.of(new AmqpValue(BYTES)),
                List.of(new AmqpValue(7)),
                List.of(new AmqpValue(new Date(1))),
                List.of(new AmqpValue(Symbol.valueOf("symbol"))),
                List.of(new AmqpValue(UnsignedLong.valueOf(-1))),
                List.of(new AmqpValue(new String[] {"an", "array"})),
                List.of(new AmqpValue(new UnknownDescribedType(Symbol.valueOf("my:type"), List.of(1)))),
                List.of(new AmqpValue(Map.of())),
                List.of(new AmqpValue(Map.of("flat", BYTES))),
                List.of(new AmqpValue(Map.of("", 1))),
                List.of(new AmqpValue(nested)),
                List.of(new AmqpValue(List.of(1, "two", 'c'))),
                List.of(new AmqpSequence(List.of(1, "two"))),
                List.of(new AmqpSequence(List.of(List.of()))),
                List.of(new AmqpSequence(null)),
                List.of(new AmqpSequence(List.of(1)), new AmqpSequence(List.of(2))),
                List.of(new Data(new Binary(new byte[0]))),
                List.of(new Data(BYTES)),
                List.of(new Data(BYTES), new Data(new Binary(new byte[0])), new Data(new Binary(new byte[300]))));

        for (List<Object> body : bodies) {
            assertPasses(body);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "text/plain|UTF-8",
                "text/plain; charset=ISO-8859-1|ISO-8859-1",
                "text/plain|ISO-8859-1",
                "application/json;charset=utf-16|UTF-16LE",
                "application/json;charset=utf-16|UTF-16",
                "text/xml;charset=none|UTF-8",
                "application/x-java-serialized-object|UTF-8"
            })
    void bytesStayAsTheyAreWhateverTheirContentTypeSays(String type, String charset) {
        Properties properties = new Properties();
        properties.setContentType(Symbol.valueOf(type));

        assertPasses(List.of(properties, new Data(new Binary("Grüße".getBytes(Charset.forName(charset))))));
    }

    @Test
    void propertiesAnnotationsAndTheFooterArriveByteForByte() {
        for (Object id : List.of("plain", "ID:AMQP_UUID:not one", UUID.randomUUID(), UnsignedLong.valueOf(-2), BYTES)) {
            Properties properties = new Properties();
            properties.setMessageId(id);
            properties.setCorrelationId(id);
            properties.setUserId(BYTES);
            properties.setTo("elsewhere");
            properties.setSubject("subject");
            properties.setReplyTo("topic://news");
            properties.setContentEncoding(Symbol.valueOf("gzip"));
            properties.setAbsoluteExpiryTime(new Date(Long.MAX_VALUE));
            properties.setCreationTime(new Date(5));
            properties.setGroupId("group");
            properties.setGroupSequence(UnsignedInteger.MAX_VALUE);
            properties.setReplyToGroupId("other");
            Map<String, Object> named = new LinkedHashMap<>(Map.of(
                    "",
                    1,
                    "JMSType",
                    2,
                    "not an identifier",
                    BYTES,
                    "unsigned",
                    UnsignedByte.valueOf((byte) -1),
                    "time",
                    new Date(3),
                    "decimal",
                    new Decimal32(4),
                    "list",
                    List.of(1),
                    "traceparent",
                    "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"));
            named.put("nothing", null);

            assertPasses(List.of(
                    new MessageAnnotations(Map.of(Symbol.valueOf("x-opt-mine"), List.of(1))),
                    properties,
                    new ApplicationProperties(named),
                    new AmqpValue("text"),
                    new Footer(Map.of(Symbol.valueOf("x-opt-hash"), BYTES))));
        }
    }

    @Test
    void theHeaderKeepsWhatTheSenderSetAndCountsTheDeliveries() {
        Message message = RawClient.text("text");
        message.setDurable(true);
        message.setPriority((short) 200);
        message.setTtl(60_000);
        message.setDeliveryCount(7);
        message.setDeliveryAnnotations(new DeliveryAnnotations(Map.of(Symbol.valueOf("x-opt-hop"), 1)));
        client.send(sender, message);

        client.settle(client.next(receiver), OutcomeTest.failed());

        Message again = client.next(receiver).message();
        assertThat(List.of(again.isDurable(), again.getPriority(), again.getTtl(), again.getDeliveryCount()))
                .containsExactly(true, (short) 200, 60_000L, 1L);
        assertThat(again.getDeliveryAnnotations()).isNull();
    }

    @Test
    void aDeadLetterKeepsItsTypesAndSaysWhy() {
        broker.definitions().execute("ALTER QUEUE orders WITH POISON_MESSAGE_HANDLING (MAX_ATTEMPTS = 1)");
        Message message = RawClient.text("text");
        message.setMessageId(UnsignedLong.valueOf(9));
        message.setTtl(60_000);
        message.setExpiryTime(System.currentTimeMillis() + 60_000);
        message.setApplicationProperties(new ApplicationProperties(Map.of("count", UnsignedShort.valueOf((short) 3))));
        client.send(sender, message);

        client.settle(
                client.next(receiver), Conditions.rejected(new ErrorCondition(AmqpError.INTERNAL_ERROR, "No stock")));

        Message letter = client.next(client.receiver("DLQ", 1)).message();
        assertThat(List.of(letter.getMessageId(), letter.getTtl(), letter.getExpiryTime()))
                .containsExactly(UnsignedLong.valueOf(9), 0L, 0L);
        assertThat(letter.getApplicationProperties().getValue())
                .containsEntry("count", UnsignedShort.valueOf((short) 3))
                .containsEntry("JMS_SSB_DeadService", "orders")
                .hasEntrySatisfying(
                        "JMS_SSB_DeadCause",
                        cause -> assertThat(cause).asString().contains("No stock"));
    }

    @Test
    void aSenderThatWritesTheStoredHeaderItselfBreaksNoConsumer() {
        try (BrokerSession session = broker.session(null)) {
            for (String header : List.of("", "ENCODED:", "DATA -1 5:", "SEQUENCE:", "NONE:", "VALUE:!", "VALUE:AAAA")) {
                session.post("orders", OutgoingMessage.of("DEFAULT", "text").withHeader("JMS_SSB_Amqp", header));

                Got got = client.next(receiver);
                client.accept(got);

                assertThat(new String(got.bytes(), UTF_8)).as(header).endsWith("text");
            }
        }
    }

    /** The header is a stored format, so this text must stay readable. */
    @Test
    void aStoredMessageKeepsItsSections() {
        try (BrokerSession session = broker.session(null)) {
            session.post(
                    "orders",
                    OutgoingMessage.of("DEFAULT", new byte[] {1, 2, 3})
                            .withHeader("JMS_SSB_Amqp", "DATA 1 2:AFNwwAIBQQBTc8ADAVMJ"));
        }

        byte[] got = client.next(receiver).bytes();

        assertThat(HexFormat.of().formatHex(got))
                .isEqualTo("005370c006054140404043" + "005373c003015309" + "005375a00101" + "005375a0020203");
    }

    private void assertPasses(List<Object> sections) {
        byte[] sent = RawClient.encodeSections(sections);
        assertThat(client.send(
                        sender,
                        RawClient.encodeSections(Stream.concat(Stream.of(new Header()), sections.stream())
                                .toList())))
                .as("%s", sections)
                .isInstanceOf(Accepted.class);

        Got got = client.next(receiver);
        client.accept(got);

        Header header = new Header();
        header.setDeliveryCount(UnsignedInteger.ZERO);
        assertThat(Arrays.copyOfRange(
                        got.bytes(), RawClient.encodeSections(List.of(header)).length, got.bytes().length))
                .as("%s", sections)
                .isEqualTo(sent);
    }

    @Test
    void aCharAboveTheBasicPlaneKeepsAllItsBits() {
        byte[] body = {0, 0x53, 0x77, (byte) 0xC0, 6, 1, 0x73, 0, 1, (byte) 0xF6, 0};
        RawClient client = raw();
        assertThat(client.send(client.sender("chars"), body)).isInstanceOf(Accepted.class);

        assertThat(client.next(client.receiver("chars", 1)).bytes()).endsWith(body);
    }
}
