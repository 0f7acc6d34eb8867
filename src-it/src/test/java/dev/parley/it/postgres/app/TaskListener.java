package dev.parley.it.postgres.app;

import dev.parley.Delivery;
import dev.parley.DialogListener;
import dev.parley.ReceivedMessage;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJB;
import jakarta.ejb.MessageDriven;
import org.jboss.ejb3.annotation.ResourceAdapter;

/** Does the task that a message names, with its text as the reply. */
@ResourceAdapter("parley.rar")
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "TaskQueue"))
public class TaskListener implements DialogListener {
    @EJB
    Tasks tasks;

    @Override
    public void onDelivery(Delivery delivery) {
        for (ReceivedMessage message : delivery.messages()) {
            String text = message.text();
            tasks.run(text, message.attempt(), () -> message.dialog().send("DEFAULT", text));
            if (text.startsWith(Task.ALTERNATE.name())) {
                tasks.sendFromSql(message.dialog().handle(), "SQL 2");
                message.dialog().send("DEFAULT", "Java 3");
                tasks.sendFromSql(message.dialog().handle(), "SQL 4");
                message.dialog().end();
            }
        }
    }
}
