package dev.parley.engine.table;

import dev.parley.engine.link.WaitReason;
import dev.parley.engine.model.Removal;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the transport knows of the far side of a remote dialog. The id is the handle of the remote endpoint. The class
 * {@code RemoteState} explains each component.
 *
 * @param retryAt the time of the next retry; null if it is blocked, or needs no retry
 * @param blockedRank 10 less its priority while it is blocked, so that high priorities resume first; otherwise null
 */
@SuppressWarnings(
        "ArrayRecordComponent") // Comparing the key by identity is enough, as it stays the same array while the row is
// in memory.
public record RemoteEndpointRow(
        UUID id,
        int ownService,
        String farService,
        String contract,
        boolean sealed,
        byte[] sealedKey,
        @Nullable String farBroker,
        boolean opened,
        boolean farClosed,
        boolean settled,
        int refusalCode,
        @Nullable String refusal,
        long fragmentSequence,
        int fragmentOffset,
        long acknowledgedDigest,
        @Nullable Long storedDigest,
        int farErrorCode,
        @Nullable String farError,
        boolean receiptIsFinal,
        boolean closeAcknowledged,
        @Nullable Removal forgottenAs,
        CloseMarkerRow.@Nullable Kind ownClose,
        @Nullable Removal ownCloseRemoval,
        @Nullable Long retryAt,
        @Nullable Integer blockedRank,
        @Nullable WaitReason waitReason,
        int attempts,
        @Nullable String obstacle,
        @Nullable WaitReason noticeReason,
        @Nullable String notice,
        @Nullable String unanswered)
        implements Row {}
