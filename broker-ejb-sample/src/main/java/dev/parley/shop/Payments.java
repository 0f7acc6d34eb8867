package dev.parley.shop;

import dev.parley.Delivery;
import dev.parley.Dialog;
import dev.parley.DialogListener;
import dev.parley.ReceivedMessage;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import org.jboss.ejb3.annotation.ResourceAdapter;

/** Charges for an order, and refunds it if it is cancelled. */
@ResourceAdapter("parley.rar")
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "PaymentQueue"))
public class Payments implements DialogListener {
    private static final int DECLINED = 50003;
    private static final int CARD_LIMIT = 10_000;

    @PersistenceContext
    EntityManager database;

    @Override
    public void onDelivery(Delivery delivery) {
        for (ReceivedMessage message : delivery.messages()) {
            switch (message.type()) {
                case Messages.CHARGE -> charge(message.dialog(), Messages.read(message, Messages.Charge.class));
                case Messages.CANCEL -> refund(message.dialog());
                default -> message.dialog().end(); // EndDialog or Error
            }
        }
    }

    private void charge(Dialog dialog, Messages.Charge request) {
        if (request.amount() > CARD_LIMIT) {
            Steps.log(request.order(), "payments", "declines $" + request.amount());
            dialog.endWithError(DECLINED, "Payment declined");
        } else {
            database.persist(new Payment(dialog, request));
            Steps.log(request.order(), "payments", "charges $" + request.amount());
            if (dialog.canSend()) {
                dialog.send(Messages.CHARGED);
            }
        }
    }

    private void refund(Dialog dialog) {
        Payment payment = Rows.lock(database, Payment.class, dialog.handle());
        payment.refunded = true;
        Steps.log(payment.orderId, "payments", "refunds $" + payment.amount);
    }
}
