package post;

import dev.parley.Delivery;
import dev.parley.DialogListener;
import dev.parley.ReceivedMessage;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;

@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "Cards"))
public class CardListener implements DialogListener {
    @Inject
    Mailbox mailbox;

    @Override
    public void onDelivery(Delivery delivery) {
        for (ReceivedMessage card : delivery.messages()) {
            if (card.type().equals("DEFAULT")) {
                mailbox.put(card.text());
            }
        }
    }
}
