package dev.parley;

/** What a message-driven bean implements in place of an activation procedure. */
@FunctionalInterface
public interface DialogListener {

    /**
     * Handles messages of one conversation group, which stays locked meanwhile.
     *
     * <p>On a normal return they are consumed, together with whatever was sent. After an exception or a rollback they
     * come again, so a listener can be called twice for a message: only its committed effects happen once.
     */
    void onDelivery(Delivery delivery);
}
