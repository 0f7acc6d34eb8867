package dev.parley.it.adapter.inside;

import dev.parley.Delivery;
import dev.parley.DialogListener;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import org.jboss.ejb3.annotation.ResourceAdapter;

@ResourceAdapter("parley.rar")
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "Unmanaged"))
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class NoTransactionListener extends ScriptedListener implements DialogListener {
    @Override
    public void onDelivery(Delivery delivery) {
        run(delivery);
    }
}
