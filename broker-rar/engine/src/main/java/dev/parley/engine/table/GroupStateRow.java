package dev.parley.engine.table;

import java.util.UUID;

/** What the application keeps with a conversation group. The id is the group's. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record GroupStateRow(UUID id, byte[] state) implements Row {}
