package dev.parley.engine.table;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A mailbox that went because its holder's lease lapsed. The holder may be alive, so its messages are set aside.
 *
 * @param service the number that the mailbox had, of which the id is a hash
 * @param lapsedAt by the store's clock
 */
public record LapsedMailboxRow(
        UUID id, int service, String name, @Nullable String topic, long lapsedAt) implements Row {}
