package dev.parley.shop;

import dev.parley.Delivery;
import dev.parley.DialogListener;
import dev.parley.ReceivedMessage;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJB;
import jakarta.ejb.MessageDriven;
import org.jboss.ejb3.annotation.ResourceAdapter;

/** Hands the order service what comes back on its dialogs. */
@ResourceAdapter("parley.rar")
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "OrderQueue"))
public class OrderReplies implements DialogListener {
    @EJB
    OrderService orders;

    @Override
    public void onDelivery(Delivery delivery) {
        for (ReceivedMessage message : delivery.messages()) {
            switch (message.kind()) {
                case APPLICATION -> {
                    if (message.type().equals(Messages.RESERVED)) {
                        orders.charge(
                                delivery,
                                Messages.read(message, Messages.Reserved.class).amount());
                    } else {
                        orders.confirm(delivery);
                    }
                }
                case ERROR ->
                    orders.reject(delivery, message.error().orElseThrow().description());
                case TIMER -> orders.reject(delivery, "No answer in time");
                case END_DIALOG -> orders.reject(delivery, message.dialog().farService() + " hung up");
            }
        }
    }
}
