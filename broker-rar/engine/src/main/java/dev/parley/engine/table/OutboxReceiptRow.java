package dev.parley.engine.table;

import java.util.UUID;

/**
 * The last batch that was posted from an outbox table. The rows of all earlier batches have been deleted there.
 *
 * @param id the id in the table's owner row
 * @param batch is new for each batch
 * @param posted for each row, its id in eight bytes and its token as {@link java.io.DataOutput#writeUTF} writes it
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record OutboxReceiptRow(UUID id, UUID batch, byte[] posted) implements Row {}
