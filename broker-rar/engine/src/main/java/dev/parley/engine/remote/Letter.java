package dev.parley.engine.remote;

import dev.parley.DialogError;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a parcel that only the two brokers at the ends read.
 *
 * @param opening given by an initiator until it knows that the target has the dialog
 * @param error for {@link Purpose#ERROR} and {@link Purpose#GONE}
 */
record Letter(
        Purpose purpose,
        Receipt receipt,
        @Nullable Opening opening,
        List<Piece> pieces,
        @Nullable DialogError error,
        Extension extension) {
    private static final int LONGEST_DESCRIPTION = 8000;

    enum Purpose implements WireReader.Coded {
        /** Messages, or with none a request for a sign of life. It is answered. */
        MESSAGES,
        /** The dialog has failed. It is answered. */
        ERROR,
        /** An answer. */
        RECEIPT,
        /** An answer, and the last: the sender keeps nothing of the dialog, or only a tombstone. */
        GONE
    }

    /**
     * How far the sender has come, in both directions.
     *
     * @param stored it has the messages before this one on disk, and so many bytes of this one in memory
     * @param closed it has the other side's EndDialog or Error on disk
     * @param acknowledged it has dropped its own messages before this one
     */
    record Receipt(Position stored, boolean closed, long acknowledged) {
        static final Receipt NOTHING = new Receipt(Position.START, false, 0);
    }

    /** What the target needs to make its endpoint. */
    record Opening(String contract, long expiresAt) {}

    /** The answer for a dialog that this broker does not have. */
    static Letter gone(DialogError why) {
        return new Letter(Purpose.GONE, Receipt.NOTHING, null, List.of(), why, Extension.NONE);
    }

    static Letter decode(byte[] bytes, Extension extension) {
        WireReader in = new WireReader(bytes);
        Purpose purpose = in.code(Purpose.class);
        Receipt receipt = new Receipt(Position.read(in), in.flag(), in.count());
        Opening opening = in.flag() ? new Opening(in.name(), in.count()) : null;
        DialogError error = purpose == Purpose.ERROR || purpose == Purpose.GONE
                ? new DialogError(in.int32(), in.text(LONGEST_DESCRIPTION))
                : null;
        List<Piece> pieces = new ArrayList<>();
        while (purpose == Purpose.MESSAGES && in.hasMore()) {
            pieces.add(Piece.read(in));
        }
        WireReader.require(!in.hasMore(), "a letter goes on after its end");
        WireReader.require(
                extension.digests().isEmpty() || extension.digests().size() == pieces.size() + 1,
                "its digests do not match its pieces");
        return new Letter(purpose, receipt, opening, pieces, error, extension);
    }

    /** All but the extension. */
    byte[] encode() {
        WireWriter out =
                new WireWriter(128 + pieces.stream().mapToInt(Piece::weight).sum()).octet(purpose.code());
        receipt.stored().write(out);
        out.flag(receipt.closed()).int64(receipt.acknowledged()).flag(opening != null);
        if (opening != null) {
            out.text(opening.contract()).int64(opening.expiresAt());
        }
        if (error != null) {
            String text = error.description();
            out.int32(error.code()).text(text.substring(0, Math.min(text.length(), LONGEST_DESCRIPTION)));
        }
        pieces.forEach(piece -> piece.write(out));
        return out.toBytes();
    }

    Position start() {
        return pieces.isEmpty() ? Position.START : pieces.get(0).at();
    }

    boolean wantsAnswer() {
        return purpose == Purpose.MESSAGES || purpose == Purpose.ERROR;
    }
}
