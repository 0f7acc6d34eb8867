package dev.parley.engine.remote.wire;

import dev.parley.DialogError;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a segment that only the two brokers at the ends read.
 *
 * @param opening given by an initiator until it knows that the target has the dialog
 * @param error for {@link Purpose#ERROR} and {@link Purpose#GONE}
 */
public record Payload(
        Purpose purpose,
        Receipt receipt,
        @Nullable Opening opening,
        List<Fragment> fragments,
        @Nullable DialogError error,
        Extension extension) {
    private static final int LONGEST_DESCRIPTION = 8000;

    public enum Purpose implements WireReader.Coded {
        /** Carries messages or, with none, only asks for an answer. It is answered. */
        MESSAGES,
        /** The dialog has failed. It is answered. */
        ERROR,
        /** An answer that only acknowledges. */
        RECEIPT,
        /** The final answer: the sender keeps nothing of the dialog, or only a tombstone. */
        GONE
    }

    /**
     * The progress of the payload's sender, in both directions.
     *
     * @param stored it has the other side's messages before this sequence number on disk, and {@code offset} bytes of
     *     the next in memory
     * @param closed it has the other side's EndDialog or Error on disk
     * @param acknowledged it has deleted its own messages before this sequence number
     */
    public record Receipt(Position stored, boolean closed, long acknowledged) {
        static final Receipt NOTHING = new Receipt(Position.START, false, 0);
    }

    /** What the target needs to make its endpoint. */
    public record Opening(String contract, long expiresAt) {}

    /** The answer for a dialog that this broker does not have. */
    public static Payload gone(DialogError why) {
        return new Payload(Purpose.GONE, Receipt.NOTHING, null, List.of(), why, Extension.NONE);
    }

    static Payload decode(byte[] bytes, Extension extension) {
        WireReader in = new WireReader(bytes);
        Purpose purpose = in.code(Purpose.class);
        Receipt receipt = new Receipt(Position.read(in), in.flag(), in.count());
        Opening opening = in.flag() ? new Opening(in.name(), in.count()) : null;
        DialogError error = purpose == Purpose.ERROR || purpose == Purpose.GONE
                ? new DialogError(in.int32(), in.text(LONGEST_DESCRIPTION))
                : null;
        List<Fragment> fragments = new ArrayList<>();
        while (purpose == Purpose.MESSAGES && in.hasMore()) {
            fragments.add(Fragment.read(in));
        }
        WireReader.require(!in.hasMore(), "a payload goes on after its end");
        WireReader.require(
                extension.digests().isEmpty() || extension.digests().size() == fragments.size() + 1,
                "its digests do not match its fragments");
        return new Payload(purpose, receipt, opening, fragments, error, extension);
    }

    /** Encodes everything but the extension, which travels with the credentials. */
    byte[] encode() {
        WireWriter out = new WireWriter(
                        128 + fragments.stream().mapToInt(Fragment::encodedSize).sum())
                .octet(purpose.code());
        receipt.stored().write(out);
        out.flag(receipt.closed()).int64(receipt.acknowledged()).flag(opening != null);
        if (opening != null) {
            out.text(opening.contract()).int64(opening.expiresAt());
        }
        if (error != null) {
            String text = error.description();
            out.int32(error.code()).text(text.substring(0, Math.min(text.length(), LONGEST_DESCRIPTION)));
        }
        fragments.forEach(fragment -> fragment.write(out));
        return out.toBytes();
    }

    Position start() {
        return fragments.isEmpty() ? Position.START : fragments.get(0).at();
    }

    public boolean wantsAnswer() {
        return purpose == Purpose.MESSAGES || purpose == Purpose.ERROR;
    }
}
