package dev.parley.it.adapter.inside;

import dev.parley.Delivery;
import dev.parley.DialogListener;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import org.jboss.ejb3.annotation.ResourceAdapter;

@ResourceAdapter("parley.rar")
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "queue", propertyValue = "ShortTimeout"),
            @ActivationConfigProperty(propertyName = "transactionTimeout", propertyValue = "2")
        })
public class ShortTimeoutListener extends ScriptedListener implements DialogListener {
    @Override
    public void onDelivery(Delivery delivery) {
        run(delivery);
    }
}
