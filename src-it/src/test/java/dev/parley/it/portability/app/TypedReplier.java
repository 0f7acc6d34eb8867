package dev.parley.it.portability.app;

import dev.parley.BrokerSession;
import dev.parley.MessageType;
import dev.parley.ReceivedMessage;
import dev.parley.typed.On;
import dev.parley.typed.TypedListener;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;

/** Replies through an injected session, which must share the delivery's transaction and its locks. */
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "TypedRequests"))
public class TypedReplier implements TypedListener {
    @MessageType("Request")
    public record Request(String name) {}

    @Inject
    Ledger ledger;

    @Inject
    BrokerSession session;

    @On
    public void answer(Request request, ReceivedMessage message) {
        ledger.handle(
                request.name(),
                message.attempt(),
                reply -> session.resume(message.dialog().handle()).send("Reply", reply));
    }

    @On("Note")
    public void note(String name, ReceivedMessage message) {
        ledger.write(name, "noted at attempt " + message.attempt());
    }

    @On("Remark")
    public void remark(String name, ReceivedMessage message) {
        ledger.write(name, "remarked at attempt " + message.attempt());
    }
}
