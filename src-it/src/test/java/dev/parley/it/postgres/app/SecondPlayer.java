package dev.parley.it.postgres.app;

import dev.parley.DialogListener;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import org.jboss.ejb3.annotation.ResourceAdapter;

@ResourceAdapter("parley.rar")
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "queue", propertyValue = "RallyQueue"),
            @ActivationConfigProperty(propertyName = "contracts", propertyValue = "Rally1, Rally2"),
            @ActivationConfigProperty(propertyName = "maxReaders", propertyValue = "4")
        })
public class SecondPlayer extends Player implements DialogListener {}
