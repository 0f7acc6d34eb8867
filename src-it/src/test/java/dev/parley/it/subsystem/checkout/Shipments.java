package dev.parley.it.subsystem.checkout;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.MessageListener;

/** The messages that it fails on are parked. */
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "destination", propertyValue = "Shipping"))
public class Shipments extends FailingListener implements MessageListener {}
