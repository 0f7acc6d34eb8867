package dev.parley.amqp.client;

import java.util.function.Consumer;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.transport.DeliveryState;
import org.jspecify.annotations.Nullable;

/**
 * A whole message that a client has sent.
 *
 * @param transaction the id of the AMQP transaction that it belongs to; null for none
 * @param presettled whether the client has asked for no outcome
 * @param answer is given the outcome, once
 * @param readOn lets the connection be read again although the outcome must wait
 */
@SuppressWarnings("ArrayRecordComponent") // A message can be large, so it is not copied.
public record Transfer(
        byte[] message,
        @Nullable Binary transaction,
        boolean presettled,
        Consumer<DeliveryState> answer,
        Runnable readOn) {}
