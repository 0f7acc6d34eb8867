package dev.parley.it.adapter.work;

import dev.parley.Delivery;
import dev.parley.DialogListener;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import org.jboss.ejb3.annotation.ResourceAdapter;

@ResourceAdapter("parley.rar")
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "PoisonQueue"))
public class FailingListener implements DialogListener {
    @Override
    public void onDelivery(Delivery delivery) {
        throw new IllegalArgumentException("Cannot handle this");
    }
}
