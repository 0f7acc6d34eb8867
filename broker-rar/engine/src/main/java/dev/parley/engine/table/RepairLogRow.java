package dev.parley.engine.table;

import java.util.UUID;

/**
 * One act of an operator. A later act has a lower id, so the table is read from the latest on.
 *
 * @param changed how many messages, groups or dialogs it has changed so far
 */
public record RepairLogRow(UUID id, long begunAt, String operator, String act, long changed) implements Row {}
