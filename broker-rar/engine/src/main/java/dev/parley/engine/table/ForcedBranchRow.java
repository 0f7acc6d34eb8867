package dev.parley.engine.table;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The outcome that an operator has forced on an XA branch. The id is a hash of the branch's.
 *
 * @param owner tells the branches of one node from those of others
 */
public record ForcedBranchRow(
        UUID id,
        int formatId,
        String globalId,
        String qualifier,
        int owner,
        @Nullable String node,
        boolean committed,
        long forcedAt)
        implements Row {}
