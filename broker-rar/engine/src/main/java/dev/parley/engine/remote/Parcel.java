package dev.parley.engine.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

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
record Parcel(int hops, Form form, Label label, long sentAt, Position first, byte[] credentials, byte[] payload) {
    static final int FIRST_HOPS = 32;
    static final byte[] NO_CREDENTIALS = {};

    /** Leaves room in a packet, and is well above what a sender makes. */
    static final int LARGEST = 128 << 10;

    private static final int LONGEST_NOTICE = 2000;

    /** What the payload is. */
    enum Form implements WireReader.Coded {
        /** A {@link Letter}. */
        CLEAR,
        /** A letter under the dialog's {@link Seal}. */
        SEALED,
        /** Why a parcel was dropped. Anybody on the way can make one up, so it changes nothing but a status. */
        NOTICE
    }

    /** Sealed unless the seal is null. */
    static Parcel of(Label label, long now, Letter letter, @Nullable Seal seal, byte[] credentials) {
        Parcel clear = new Parcel(
                FIRST_HOPS,
                seal == null ? Form.CLEAR : Form.SEALED,
                label,
                now,
                letter.start(),
                letter.extension().appendTo(credentials),
                letter.encode());
        return seal == null
                ? clear
                : clear.with(FIRST_HOPS, seal.close(label.fromInitiator(), clear.header(), clear.payload()));
    }

    static Parcel notice(Label label, long now, String text) {
        String cut = text.substring(0, Math.min(text.length(), LONGEST_NOTICE));
        return new Parcel(FIRST_HOPS, Form.NOTICE, label, now, Position.START, NO_CREDENTIALS, cut.getBytes(UTF_8));
    }

    static List<Parcel> unpack(byte[] packet) {
        WireReader in = new WireReader(packet);
        List<Parcel> parcels = new ArrayList<>();
        while (in.hasMore()) {
            Parcel parcel = new Parcel(
                    in.octet(),
                    in.code(Form.class),
                    Label.read(in),
                    in.count(),
                    Position.read(in),
                    in.bytes(),
                    in.bytes());
            WireReader.require(parcel.hops() <= FIRST_HOPS, "a parcel has too many hops");
            WireReader.require(parcel.size() <= LARGEST, "a parcel is too large");
            parcels.add(parcel);
        }
        return parcels;
    }

    void write(WireWriter out) {
        out.octet(hops).raw(header()).bytes(payload);
    }

    /** Empty if the seal does not fit: the parcel was altered, or is somebody else's. */
    Optional<Letter> open(@Nullable Seal seal) {
        if ((seal != null) != (form == Form.SEALED)) {
            return Optional.empty();
        }
        return (seal == null ? Optional.of(payload) : seal.open(label.fromInitiator(), header(), payload))
                .map(letter -> Letter.decode(letter, Extension.decode(credentials)));
    }

    boolean hasCredentials() {
        return credentials.length > 0 && Credentials.decode(credentials).target().length > 0;
    }

    /** Keeps what another broker has written from passing for a log line of its own. */
    static String oneLine(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
    }

    /** Fit for a log line or a view. */
    String noticeText() {
        String text = oneLine(new String(payload, UTF_8));
        return text.substring(0, Math.min(text.length(), LONGEST_NOTICE));
    }

    Parcel forwarded() {
        return with(hops - 1, payload);
    }

    /** Whether the neighbour that it came from is its sender. */
    boolean isDirect() {
        return hops == FIRST_HOPS;
    }

    /** About the bytes that it takes. */
    int size() {
        return payload.length
                + credentials.length
                + 2 * (label.toService().length() + label.fromService().length())
                + 256;
    }

    private Parcel with(int hopsLeft, byte[] newPayload) {
        return new Parcel(hopsLeft, form, label, sentAt, first, credentials, newPayload);
    }

    private byte[] header() {
        WireWriter out = new WireWriter(256 + credentials.length).octet(form.code());
        label.write(out);
        first.write(out.int64(sentAt));
        return out.bytes(credentials).toBytes();
    }
}
