package dev.parley.engine.outbox;

import dev.parley.BrokerException;
import dev.parley.engine.model.SharedGroups;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.outbox.OutboxTable.RowKey;
import dev.parley.engine.table.OutboxReceiptRow;
import dev.parley.engine.table.Tables;
import dev.parley.engine.work.UnitOfWork;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Makes sure that no row is posted twice. Thread-safe.
 *
 * <p>The commit that posts a batch replaces its table's {@link OutboxReceiptRow}. A node reads that receipt, deletes its
 * rows from the table, and only then reads the table. It may post what it has read if the receipt is still the same, as
 * nobody has then posted anything since. So a node that stalls or dies at any point does no harm, and holds no lock of the
 * broker while it waits for the other database.
 */
final class Receipts {

    /**
     * The state in which a node has found a table.
     *
     * @param batch null if nothing was ever posted from it
     */
    record Seen(UUID outbox, @Nullable UUID batch) {}

    private final StoreReads reads;

    Receipts(StoreReads reads) {
        this.reads = reads;
    }

    /** Deletes the rows that have been posted and are still in the table. */
    Seen settle(OutboxTable table, UUID outbox) {
        OutboxReceiptRow last =
                reads.read(store -> store.row(Tables.OUTBOX_RECEIPT, outbox)).orElse(null);
        if (last != null) {
            table.delete(keysOf(last));
            return new Seen(outbox, last.batch());
        }
        // The table may have had another id until its owner row was deleted.
        reads.rows(Tables.OUTBOX_RECEIPT).forEach(receipt -> table.delete(keysOf(receipt)));
        return new Seen(outbox, null);
    }

    /** Locks the table's receipt. False if another node is posting from the table, or has done so since it was seen. */
    static boolean lockIfUnchanged(UnitOfWork unit, Seen seen) {
        // No service has the id 0, and a shared group's lock needs no row.
        return unit.tryLock(SharedGroups.of(0, "outbox " + seen.outbox()))
                && unit.rows()
                        .get(Tables.OUTBOX_RECEIPT, seen.outbox())
                        .map(OutboxReceiptRow::batch)
                        .equals(Optional.ofNullable(seen.batch()));
    }

    static void replace(UnitOfWork unit, Seen seen, List<RowKey> posted) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            for (RowKey key : posted) {
                out.writeLong(key.id());
                out.writeUTF(key.token());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        unit.rows().put(new OutboxReceiptRow(seen.outbox(), unit.newId(), bytes.toByteArray()));
    }

    private static List<RowKey> keysOf(OutboxReceiptRow receipt) {
        List<RowKey> keys = new ArrayList<>();
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(receipt.posted()))) {
            while (in.available() > 0) {
                keys.add(new RowKey(in.readLong(), in.readUTF()));
            }
        } catch (IOException e) {
            throw new BrokerException(
                    BrokerException.STORE_FAILED,
                    "Row %s of the store's table %s is damaged. Restore the store from a backup."
                            .formatted(receipt.id(), Tables.OUTBOX_RECEIPT),
                    e);
        }
        return keys;
    }
}
