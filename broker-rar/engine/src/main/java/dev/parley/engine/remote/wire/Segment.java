package dev.parley.engine.remote.wire;

import dev.parley.engine.link.PeerFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one side of a dialog tells the other in one go. A packet is a run of parcels.
 *
 * @param hops how many more forwarders it may pass; the one thing that they change
 * @param first where its first piece lies in the dialog's messages
 * @param credentials those that the target may need to open it, and then the letter's {@link Extension}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record Segment(
        int hops, Form form, RoutingHeader label, long sentAt, Position first, byte[] credentials, byte[] payload) {
    public static final int FIRST_HOPS = 32;
    public static final byte[] NO_CREDENTIALS = {};

    /** Leaves room in a packet, and is well above what a sender makes. */
    static final int LARGEST = 128 << 10;

    private static final int LONGEST_NOTICE = 2000;

    /** What the payload is. */
    public enum Form implements WireReader.Coded {
        /** A {@link Payload}. */
        CLEAR,
        /** A letter under the dialog's {@link DialogCipher}. */
        SEALED,
        /** Why a parcel was dropped. Anybody on the way can make one up, so it changes nothing but a status. */
        NOTICE
    }

    /** Sealed unless the seal is null. */
    public static Segment of(
            RoutingHeader label, long now, Payload payload, @Nullable DialogCipher cipher, byte[] credentials) {
        Segment clear = new Segment(
                FIRST_HOPS,
                cipher == null ? Form.CLEAR : Form.SEALED,
                label,
                now,
                payload.start(),
                payload.extension().appendTo(credentials),
                payload.encode());
        return cipher == null
                ? clear
                : clear.with(FIRST_HOPS, cipher.close(label.fromInitiator(), clear.header(), clear.payload()));
    }

    public static Segment notice(RoutingHeader label, long now, PeerFailure failure) {
        return new Segment(
                FIRST_HOPS,
                Form.NOTICE,
                label,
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
            WireReader.require(segment.hops() <= FIRST_HOPS, "a parcel has too many hops");
            WireReader.require(segment.size() <= LARGEST, "a parcel is too large");
            segments.add(segment);
        }
        return segments;
    }

    public void write(WireWriter out) {
        out.octet(hops).raw(header()).bytes(payload);
    }

    /** Empty if the seal does not fit: the parcel was altered, or is somebody else's. */
    public Optional<Payload> open(@Nullable DialogCipher cipher) {
        if ((cipher != null) != (form == Form.SEALED)) {
            return Optional.empty();
        }
        return (cipher == null ? Optional.of(payload) : cipher.open(label.fromInitiator(), header(), payload))
                .map(bytes -> Payload.decode(bytes, Extension.decode(credentials)));
    }

    public boolean hasCredentials() {
        return credentials.length > 0 && DialogCredentials.decode(credentials).target().length > 0;
    }

    /** Keeps what another broker has written from passing for a log line of its own. */
    public static String oneLine(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
    }

    /** What a notice says, fit for a log line or a view. */
    public PeerFailure notice() {
        return cut(PeerFailure.decode(payload));
    }

    public Segment forwarded() {
        return with(hops - 1, payload);
    }

    /** Whether the neighbour that it came from is its sender. */
    public boolean isDirect() {
        return hops == FIRST_HOPS;
    }

    /** About the bytes that it takes. */
    public int size() {
        return payload.length
                + credentials.length
                + 2 * (label.toService().length() + label.fromService().length())
                + 256;
    }

    private Segment with(int hopsLeft, byte[] newPayload) {
        return new Segment(hopsLeft, form, label, sentAt, first, credentials, newPayload);
    }

    private byte[] header() {
        WireWriter out = new WireWriter(256 + credentials.length).octet(form.code());
        label.write(out);
        first.write(out.int64(sentAt));
        return out.bytes(credentials).toBytes();
    }

    private static PeerFailure cut(PeerFailure failure) {
        String text = failure.reason();
        return new PeerFailure(failure.cause(), text.substring(0, Math.min(text.length(), LONGEST_NOTICE)));
    }
}
