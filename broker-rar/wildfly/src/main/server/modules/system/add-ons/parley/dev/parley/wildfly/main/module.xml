<?xml version="1.0" encoding="UTF-8"?>
<module xmlns="urn:jboss:module:1.9" name="dev.parley.wildfly">
  <resources>
    <resource-root path="parley-wildfly.jar"/>
    <resource-root path="parley-wildfly-spi.jar"/>
    <!-- A directory with parley.rar, which the subsystem deploys. -->
    <resource-root path="adapter"/>
  </resources>
  <dependencies>
    <module name="java.transaction.xa"/>
    <module name="java.xml"/>
    <module name="jakarta.enterprise.api"/>
    <module name="jakarta.jms.api"/>
    <module name="jakarta.transaction.api"/>
    <module name="org.apache.activemq.artemis" optional="true"/>
    <module name="org.apache.activemq.artemis.client" optional="true"/>
    <module name="org.apache.activemq.artemis.commons" optional="true"/>
    <module name="org.wildfly.extension.messaging-activemq" optional="true"/>
    <module name="org.jboss.as.controller"/>
    <module name="org.jboss.as.ee"/>
    <module name="org.jboss.as.ejb3" optional="true"/>
    <module name="org.jboss.as.naming"/>
    <module name="org.jboss.as.server"/>
    <module name="org.jboss.as.version"/>
    <module name="org.jboss.as.weld.common"/>
    <module name="org.jboss.jts" optional="true"/>
    <module name="org.jboss.logging"/>
    <module name="org.jboss.modules"/>
    <module name="org.jboss.msc"/>
    <module name="org.jboss.staxmapper"/>
    <module name="org.jboss.vfs"/>
    <module name="org.wildfly.common"/>
    <module name="org.wildfly.security.elytron-private"/>
    <module name="org.wildfly.service"/>
  </dependencies>
</module>
