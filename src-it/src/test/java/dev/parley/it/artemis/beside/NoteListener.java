package dev.parley.it.artemis.beside;

import dev.parley.Delivery;
import dev.parley.DialogListener;
import dev.parley.it.artemis.journal.Journal;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.JMSConnectionFactoryDefinition;
import jakarta.jms.JMSDestinationDefinition;

/** Names no adapter itself, while its definitions name Parley's. */
@JMSDestinationDefinition(
        name = "java:app/jms/notes",
        interfaceName = "jakarta.jms.Queue",
        destinationName = "Notes",
        resourceAdapter = "parley.rar")
@JMSConnectionFactoryDefinition(name = "java:app/jms/parley", resourceAdapter = "parley")
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "NoteQueue"))
public class NoteListener implements DialogListener {
    @Override
    public void onDelivery(Delivery delivery) {
        Journal.add("notes", "delivered");
    }
}
