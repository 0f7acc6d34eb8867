package dev.parley.it.adapter.inside;

import dev.parley.Delivery;
import dev.parley.DialogListener;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import org.jboss.ejb3.annotation.ResourceAdapter;

@ResourceAdapter("parley.rar")
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "Managed"))
public class ContainerManagedListener extends ScriptedListener implements DialogListener {
    @Override
    public void onDelivery(Delivery delivery) {
        run(delivery);
    }
}
