package dev.parley.it.artemis.branch;

import jakarta.ejb.Stateless;
import jakarta.jms.JMSConnectionFactoryDefinition;
import jakarta.jms.JMSDestinationDefinition;

/** A bean that only carries definitions. */
@JMSDestinationDefinition(name = "java:comp/env/jms/inbox", interfaceName = "jakarta.jms.Queue")
@JMSDestinationDefinition(name = "java:module/jms/inbox", interfaceName = "jakarta.jms.Queue")
@JMSDestinationDefinition(name = "java:app/jms/inbox", interfaceName = "jakarta.jms.Queue")
@JMSConnectionFactoryDefinition(name = "java:comp/env/jms/factory", properties = "connectors=in-vm")
@JMSConnectionFactoryDefinition(name = "java:module/jms/factory", properties = "connectors=in-vm")
@JMSConnectionFactoryDefinition(
        name = "java:app/jms/factory",
        resourceAdapter = "activemq-ra",
        properties = "connectors=in-vm")
@Stateless
public class Definitions {}
