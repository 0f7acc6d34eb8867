package dev.parley.it.adapter.inside;

import dev.parley.Delivery;
import dev.parley.DialogListener;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import org.jboss.ejb3.annotation.ResourceAdapter;

@ResourceAdapter("parley.rar")
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "BeanManaged"))
@TransactionManagement(TransactionManagementType.BEAN)
public class BeanManagedListener extends ScriptedListener implements DialogListener {
    @Override
    public void onDelivery(Delivery delivery) {
        run(delivery);
    }
}
