package dev.parley.engine.remote.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.DialogError;
import dev.parley.engine.link.PeerFailure;
import dev.parley.testing.FuzzTarget;
import java.util.List;
import java.util.UUID;

/** Packets from another broker, and the letters in them. */
class SegmentFuzzTest extends FuzzTarget {

    @Override
    protected List<byte[]> seeds() {
        UUID conversation = UUID.fromString("0190a1b2-c3d4-7000-8000-000000000001");
        RoutingHeader label = new RoutingHeader(conversation, true, "Server", "a broker", "Client", conversation);
        Payload.Receipt receipt = new Payload.Receipt(new Position(2, 0), false, 1);
        List<Fragment> fragments = List.of(
                new Fragment(Position.START, "Order", 1, 3, new byte[] {1, 'o', 'k'}),
                new Fragment(new Position(1, 0), null, 0, 0, new byte[0]));
        Extension extension = new Extension(
                new Digest(-1), true, List.of(Digest.START, new Digest(1), new Digest(2)), true, "00-01-02-01");
        Payload messages = new Payload(
                Payload.Purpose.MESSAGES, receipt, new Payload.Opening("Talk", 99), fragments, null, extension);
        byte[] credentials = new DialogCredentials(new byte[] {7}, new byte[] {8}, new byte[0], new byte[0]).encode();
        Payload gone = Payload.gone(new DialogError(-1, "Gone"));
        return List.of(
                pack(List.of(Segment.of(label, 5, messages, null, credentials))),
                pack(List.of(
                        Segment.of(label, 5, gone, null, Segment.NO_CREDENTIALS),
                        Segment.notice(label, 6, PeerFailure.other("Later")))));
    }

    @Override
    protected boolean accepts(byte[] packet) {
        List<Segment> segments;
        List<Payload> letters;
        try {
            segments = Segment.unpack(packet);
            letters = segments.stream()
                    .filter(segment -> segment.form() != Segment.Form.NOTICE)
                    .flatMap(segment -> segment.open(null).stream())
                    .toList();
        } catch (WireReader.MalformedException refusal) {
            return false;
        }
        byte[] again = pack(segments);
        assertThat(pack(Segment.unpack(again))).isEqualTo(again);
        assertThat(Segment.unpack(again).stream().map(Segment::routing))
                .isEqualTo(segments.stream().map(Segment::routing).toList());
        segments.forEach(segment -> assertThat(segment.notice().reason()).doesNotContain("\n"));
        for (Payload payload : letters) {
            Payload copy = Payload.decode(
                    payload.encode(), Extension.decode(payload.extension().appendTo(Segment.NO_CREDENTIALS)));
            assertThat(copy.extension()).isEqualTo(payload.extension());
            assertThat(copy.encode()).isEqualTo(payload.encode());
            assertThat(copy.receipt()).isEqualTo(payload.receipt());
            assertThat(copy.opening()).isEqualTo(payload.opening());
            assertThat(copy.error()).isEqualTo(payload.error());
            assertThat(copy.fragments()).hasSameSizeAs(payload.fragments());
        }
        return true;
    }

    private static byte[] pack(List<Segment> segments) {
        WireWriter out = new WireWriter(256);
        segments.forEach(segment -> segment.write(out));
        return out.toBytes();
    }
}
