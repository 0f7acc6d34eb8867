package dev.parley.engine.table;

import dev.parley.MessageKind;
import dev.parley.Validation;
import dev.parley.admin.SetAsideReason;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A message that was taken out of its dialog, whole. It names its service and contract, so that it outlasts a DROP.
 *
 * @param dialog the side that was to receive it, which the next seven components describe
 * @param groupId null if the message had not arrived, or is from the first release
 * @param failure the cause of its last failed attempt, with the stack trace
 * @param rootCause why it was set aside, in one short passage
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record SetAsideRow(
        UUID id,
        UUID dialog,
        UUID conversation,
        boolean initiator,
        String service,
        String farService,
        String contract,
        @Nullable UUID groupId,
        int priority,
        long sequenceNumber,
        MessageKind kind,
        String type,
        Validation validation,
        long enqueuedAt,
        int failures,
        long failedAt,
        long setAsideAt,
        SetAsideReason reason,
        String rootCause,
        @Nullable String failure,
        byte[] envelope,
        byte[] body)
        implements Row {}
