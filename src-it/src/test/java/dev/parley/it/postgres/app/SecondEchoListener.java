package dev.parley.it.postgres.app;

import dev.parley.DialogListener;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import org.jboss.ejb3.annotation.ResourceAdapter;

@ResourceAdapter("parley.rar")
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "queue", propertyValue = "EchoQueue"),
            @ActivationConfigProperty(propertyName = "contracts", propertyValue = "Echo1, Echo2"),
            @ActivationConfigProperty(propertyName = "maxReaders", propertyValue = "4")
        })
public class SecondEchoListener extends EchoListener implements DialogListener {}
