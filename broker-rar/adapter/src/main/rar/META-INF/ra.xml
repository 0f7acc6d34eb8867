<?xml version="1.0" encoding="UTF-8"?>
<connector xmlns="https://jakarta.ee/xml/ns/jakartaee" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
           xsi:schemaLocation="https://jakarta.ee/xml/ns/jakartaee https://jakarta.ee/xml/ns/jakartaee/connector_2_1.xsd"
           version="2.1" metadata-complete="true">
  <display-name>Parley</display-name>
  <vendor-name>Parley</vendor-name>
  <eis-type>Conversation broker</eis-type>
  <resourceadapter>
    <resourceadapter-class>dev.parley.adapter.ParleyResourceAdapter</resourceadapter-class>
    <!-- No values here: they would hide the system properties and environment variables. -->
    <config-property>
      <config-property-name>store</config-property-name>
      <config-property-type>java.lang.String</config-property-type>
    </config-property>
    <config-property>
      <config-property-name>lockTimeout</config-property-name>
      <config-property-type>java.lang.String</config-property-type>
    </config-property>
    <config-property>
      <config-property-name>maxBodySize</config-property-name>
      <config-property-type>java.lang.String</config-property-type>
    </config-property>
    <outbound-resourceadapter>
      <connection-definition>
        <managedconnectionfactory-class>dev.parley.adapter.ParleyManagedConnectionFactory</managedconnectionfactory-class>
        <connectionfactory-interface>dev.parley.BrokerConnectionFactory</connectionfactory-interface>
        <connectionfactory-impl-class>dev.parley.adapter.ParleyConnectionFactory</connectionfactory-impl-class>
        <connection-interface>java.lang.AutoCloseable</connection-interface>
        <connection-impl-class>dev.parley.adapter.Lease</connection-impl-class>
      </connection-definition>
      <transaction-support>XATransaction</transaction-support>
      <reauthentication-support>false</reauthentication-support>
    </outbound-resourceadapter>
    <inbound-resourceadapter>
      <messageadapter>
        <messagelistener>
          <messagelistener-type>dev.parley.DialogListener</messagelistener-type>
          <activationspec>
            <activationspec-class>dev.parley.adapter.DialogActivationSpec</activationspec-class>
            <required-config-property>
              <config-property-name>queue</config-property-name>
            </required-config-property>
          </activationspec>
        </messagelistener>
      </messageadapter>
    </inbound-resourceadapter>
  </resourceadapter>
</connector>
