package dev.parley.engine.table;

import java.util.UUID;

/** A group that readers pass over, and the poison message for which it was parked. The id is the group's. */
public record ParkedGroupRow(
        UUID id, String service, UUID dialog, long sequenceNumber, String type, long parkedAt, String cause)
        implements Row {}
