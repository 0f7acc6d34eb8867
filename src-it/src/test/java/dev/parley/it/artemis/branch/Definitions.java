package dev.parley.it.artemis.branch;

import jakarta.ejb.Stateless;
import jakarta.jms.JMSDestinationDefinition;

/** A bean that only carries definitions. */
@JMSDestinationDefinition(name = "java:comp/env/jms/inbox", interfaceName = "jakarta.jms.Queue")
@JMSDestinationDefinition(name = "java:module/jms/inbox", interfaceName = "jakarta.jms.Queue")
@JMSDestinationDefinition(
        name = "java:app/jms/inbox",
        interfaceName = "jakarta.jms.Queue",
        resourceAdapter = "activemq-ra")
@Stateless
public class Definitions {}
