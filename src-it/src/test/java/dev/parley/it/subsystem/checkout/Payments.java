package dev.parley.it.subsystem.checkout;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.MessageListener;

/** The messages that it fails on become dead letters. */
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "destination", propertyValue = "Payment"))
public class Payments extends FailingListener implements MessageListener {}
