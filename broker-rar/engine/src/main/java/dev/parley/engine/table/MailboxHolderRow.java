package dev.parley.engine.table;

import java.util.UUID;

/** A node that uses a mailbox, for as long as that node's lease lasts. The id is a hash of the two. */
public record MailboxHolderRow(UUID id, int service, UUID node) implements Row {}
