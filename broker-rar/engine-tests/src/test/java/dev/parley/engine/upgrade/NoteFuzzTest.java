package dev.parley.engine.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerException;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.table.Row;
import dev.parley.engine.table.Table;
import dev.parley.engine.table.Tables;
import dev.parley.testing.FuzzTarget;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/** Stored headers, and the notes of format 1. The first byte says which. */
class NoteFuzzTest extends FuzzTarget {

    private static final UUID ID = new UUID(1, 2);
    private static final byte[] NONE = {};
    private static final List<String> KINDS = List.of("headers", "PARKED", "SKIPPED", "LINK");

    @Override
    protected List<byte[]> seeds() {
        return List.of(
                seed(
                        0,
                        NoteFields.encode(
                                "z", true, "b", (byte) 1, "s", (short) 2, "i", 3, "j", 4L, "f", 0.5f, "d", 0.25, "t",
                                "é"),
                        1),
                seed(1, NoteFields.encode("Server", ID, 3L, "Order", 99L, "It failed")),
                seed(
                        2,
                        NoteFields.encode(
                                ID,
                                ID,
                                true,
                                "a",
                                "b",
                                "Talk",
                                3L,
                                "APPLICATION",
                                "Order",
                                "NONE",
                                NONE,
                                9L,
                                5,
                                10L,
                                "why",
                                11L)),
                seed(
                        3,
                        NoteFields.encode(
                                65537, "Server", "Talk", true, null, true, false, false, 0, null, 0L, 0, 0, null, null,
                                null)));
    }

    @Override
    protected boolean accepts(byte[] input) {
        if (input.length == 0) {
            return false;
        }
        String kind = KINDS.get(Math.floorMod(input[0], KINDS.size()));
        Content stored = new Content(NONE, Arrays.copyOfRange(input, 1, input.length));
        try {
            if (kind.equals("headers")) {
                Content rewritten = Envelope.of(stored).around(NONE);
                assertThat(Envelope.of(rewritten).around(NONE)).isEqualTo(rewritten);
            } else {
                Row row = Format1.rowOf(kind, ID, stored, ConversationEndpoint.NEVER)
                        .orElseThrow();
                Table<?> table = Tables.of(row);
                List<?> values = table.valuesOf(row);
                assertThat(table.valuesOf(table.rowOf(values))).isEqualTo(values);
            }
        } catch (BrokerException refusal) {
            assertThat(refusal).hasMessageContaining("damaged");
            return false;
        }
        return true;
    }

    private static byte[] seed(int kind, byte[] fields, int... flags) {
        ByteBuffer bytes = ByteBuffer.allocate(1 + flags.length + fields.length).put((byte) kind);
        Arrays.stream(flags).forEach(flag -> bytes.put((byte) flag));
        return bytes.put(fields).array();
    }
}
