package dev.parley.it.adapter.work;

import dev.parley.Delivery;
import dev.parley.DialogListener;
import dev.parley.ReceivedMessage;
import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJB;
import jakarta.ejb.MessageDriven;
import jakarta.transaction.TransactionManager;
import java.util.UUID;
import org.jboss.ejb3.annotation.ResourceAdapter;

/** Writes a row for each message and replies to it. The text is a crash point. */
@ResourceAdapter("parley.rar")
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "WorkQueue"))
public class CrashingListener implements DialogListener {
    @Resource(lookup = "java:/TransactionManager")
    TransactionManager transactions;

    @EJB
    Rows rows;

    @Override
    public void onDelivery(Delivery delivery) {
        for (ReceivedMessage message : delivery.messages()) {
            String run = "in-" + message.text();
            UUID handle = message.dialog().handle();
            message.dialog().send("DEFAULT", message.text());
            if (Tripwire.armed == null) {
                rows.add(run, handle, 0, message.attempt());
            } else {
                Tripwire.addRow(transactions, CrashPoint.valueOf(message.text()), run, handle);
            }
        }
    }
}
