package dev.parley.engine.table;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What an event notification has last sent. The id is that of the notification's conversation group.
 *
 * @param poisoning the stamp of the last disabling of its queue that was reported
 * @param activatedAt when QUEUE_ACTIVATION was last sent
 */
public record NotificationStateRow(UUID id, @Nullable UUID dialog, long poisoning, long activatedAt) implements Row {}
