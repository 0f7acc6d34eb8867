package dev.parley.admin;

import java.util.UUID;

/** A query over dialogs or their messages, which can be narrowed. Immutable. */
public interface DialogQuery<T> extends Query<T> {

    /** Only this side of one dialog. */
    DialogQuery<T> onDialog(UUID handle);

    /** Only the sides of one dialog that are on this broker, by the id that they share. */
    DialogQuery<T> ofConversation(UUID conversation);

    /** Only one conversation group. */
    DialogQuery<T> inGroup(UUID group);

    /**
     * Only one service's side of its dialogs.
     *
     * @throws dev.parley.BrokerException if there is no such service
     */
    DialogQuery<T> ofService(String name);

    /** Leaves message bodies unread, so that each is empty. */
    DialogQuery<T> withoutBodies();
}
