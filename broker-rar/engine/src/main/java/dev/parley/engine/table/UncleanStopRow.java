package dev.parley.engine.table;

import java.util.UUID;

/** When the latest unclean stop of any node was noticed. The table has one row at most. */
public record UncleanStopRow(UUID id, long noticedAt) implements Row {}
