package dev.parley.engine.remote.wire;

import dev.parley.engine.link.PeerFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The unit that one side of a dialog sends to the other. A packet is a sequence of segments.
 *
 * @param hops how many more forwarders it may pass; the only field that they change
 * @param first where its first fragment lies in the dialog's messages
 * @param credentials those that the target may need to open it, and then the payload's {@link Extension}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record Segment(
        int hops, Form form, RoutingHeader routing, long sentAt, Position first, byte[] credentials, byte[] payload) {
    public static final int FIRST_HOPS = 32;
    public static final byte[] NO_CREDENTIALS = {};

    /** The largest segment that is accepted. It is well below a packet's limit, and well above what a sender makes. */
    static final int LARGEST = 128 << 10;

    private static final int LONGEST_NOTICE = 2000;

    /** What the payload is. */
    public enum Form implements WireReader.Coded {
        /** A {@link Payload}. */
        CLEAR,
        /** A {@link Payload} that is encrypted with the dialog's {@link DialogCipher}. */
        SEALED,
        /**
         * Says why a segment was dropped. Any broker on the way can forge one, so it changes only the transmission
         * status.
         */
        NOTICE
    }

    /** Encrypts the payload unless {@code cipher} is null. */
    public static Segment of(
            RoutingHeader routing, long now, Payload payload, @Nullable DialogCipher cipher, byte[] credentials) {
        Segment clear = new Segment(
                FIRST_HOPS,
                cipher == null ? Form.CLEAR : Form.SEALED,
                routing,
                now,
                payload.start(),
                payload.extension().appendTo(credentials),
                payload.encode());
        return cipher == null
                ? clear
                : clear.with(FIRST_HOPS, cipher.encrypt(routing.fromInitiator(), clear.header(), clear.payload()));
    }

    public static Segment notice(RoutingHeader routing, long now, PeerFailure failure) {
        return new Segment(
                FIRST_HOPS,
                Form.NOTICE,
                routing,
                now,
                Position.START,
                NO_CREDENTIALS,
                cut(failure).encode(LARGEST));
    }

    public static List<Segment> unpack(byte[] packet) {
        WireReader in = new WireReader(packet);
        List<Segment> segments = new ArrayList<>();
        while (in.hasMore()) {
            Segment segment = new Segment(
                    in.octet(),
                    in.code(Form.class),
                    RoutingHeader.read(in),
                    in.count(),
                    Position.read(in),
                    in.bytes(),
                    in.bytes());
            WireReader.require(segment.hops() <= FIRST_HOPS, "a segment has too many hops");
            WireReader.require(segment.size() <= LARGEST, "a segment is too large");
            segments.add(segment);
        }
        return segments;
    }

    public void write(WireWriter out) {
        out.octet(hops).raw(header()).bytes(payload);
    }

    /** Empty if authentication fails: the segment was altered, or was encrypted under another key. */
    public Optional<Payload> open(@Nullable DialogCipher cipher) {
        if ((cipher != null) != (form == Form.SEALED)) {
            return Optional.empty();
        }
        return (cipher == null ? Optional.of(payload) : cipher.decrypt(routing.fromInitiator(), header(), payload))
                .map(bytes -> Payload.decode(bytes, Extension.decode(credentials)));
    }

    public boolean hasCredentials() {
        return credentials.length > 0 && DialogCredentials.decode(credentials).target().length > 0;
    }

    /** What a notice says, fit for a log line or a view. */
    public PeerFailure notice() {
        return cut(PeerFailure.decode(payload));
    }

    public Segment forwarded() {
        return with(hops - 1, payload);
    }

    /** Whether the segment came straight from its sender, through no forwarder. */
    public boolean isDirect() {
        return hops == FIRST_HOPS;
    }

    /** An estimate of the segment's encoded size. */
    public int size() {
        return payload.length
                + credentials.length
                + 2 * (routing.toService().length() + routing.fromService().length())
                + 256;
    }

    private Segment with(int hopsLeft, byte[] newPayload) {
        return new Segment(hopsLeft, form, routing, sentAt, first, credentials, newPayload);
    }

    private byte[] header() {
        WireWriter out = new WireWriter(256 + credentials.length).octet(form.code());
        routing.write(out);
        first.write(out.int64(sentAt));
        return out.bytes(credentials).toBytes();
    }

    private static PeerFailure cut(PeerFailure failure) {
        String text = failure.reason();
        return new PeerFailure(failure.cause(), text.substring(0, Math.min(text.length(), LONGEST_NOTICE)));
    }
}
