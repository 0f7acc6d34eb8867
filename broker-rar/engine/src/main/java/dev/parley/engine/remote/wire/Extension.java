package dev.parley.engine.remote.wire;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The optional part of a payload. It follows the segment's credentials, as that is the only place which is
 * authenticated, passed on by every forwarder, and skipped by a broker that does not know it.
 *
 * @param stored the digest that came with the last message that the receipt acknowledges
 * @param receiptIsFinal the application gets no message beyond those that the receipt acknowledges
 * @param digests the digest before the first fragment's message, and then the one after each fragment's
 * @param errorByOperator an operator caused the payload's Error, so the messages that it overtakes are to be kept
 * @param errorTrace the header {@code traceparent} of the payload's Error; empty if it has none
 */
public record Extension(
        @Nullable Digest stored,
        boolean receiptIsFinal,
        List<Digest> digests,
        boolean errorByOperator,
        String errorTrace) {
    static final Extension NONE = new Extension(null, false, List.of(), false, "");

    private static final int LONGEST_TRACE = 256;

    /** Reads a segment's credentials field. Bytes after the extension are ignored, as later versions may add some. */
    static Extension decode(byte[] field) {
        WireReader in = new WireReader(field);
        if (in.hasMore()) {
            DialogCredentials.read(in);
        }
        if (!in.hasMore()) {
            return NONE;
        }
        Digest stored = in.flag() ? new Digest(in.int64()) : null;
        boolean receiptIsFinal = in.flag();
        boolean errorByOperator = in.flag();
        List<Digest> digests = new ArrayList<>();
        for (int left = in.size(); left > 0; left--) {
            digests.add(new Digest(in.int64()));
        }
        return new Extension(
                stored, receiptIsFinal, digests, errorByOperator, in.hasMore() ? in.text(LONGEST_TRACE) : "");
    }

    /** The credentials field of a segment that has these credentials, which may be none. */
    byte[] appendTo(byte[] credentials) {
        if (equals(NONE)) {
            return credentials;
        }
        WireWriter out = new WireWriter(64 + credentials.length + Long.BYTES * digests.size())
                .raw(credentials.length > 0 ? credentials : DialogCredentials.BLANK.encode())
                .flag(stored != null);
        if (stored != null) {
            out.int64(stored.value());
        }
        out.flag(receiptIsFinal).flag(errorByOperator).int32(digests.size());
        digests.forEach(digest -> out.int64(digest.value()));
        if (!errorTrace.isEmpty() && errorTrace.length() <= LONGEST_TRACE) {
            out.text(errorTrace);
        }
        return out.toBytes();
    }

    /** The sender's digest before the message of the fragment with this index; null if it gives none. */
    public @Nullable Digest before(int fragment) {
        return fragment < digests.size() ? digests.get(fragment) : null;
    }

    public @Nullable Digest after(int fragment) {
        return before(fragment + 1);
    }
}
