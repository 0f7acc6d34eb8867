<?xml version="1.0" encoding="UTF-8"?>
<layer-spec xmlns="urn:jboss:galleon:layer-spec:2.0" name="parley">
  <dependencies>
    <layer name="ejb-lite"/>
    <layer name="resource-adapters"/>
    <layer name="cdi"/>
    <!-- Typed messages are JSON by default. -->
    <layer name="jsonb"/>
    <!-- It has no Artemis server. WildFly injects a JMSContext only if it has this subsystem. -->
    <layer name="messaging-activemq"/>
  </dependencies>

  <feature spec="subsystem.parley">
    <param name="default-provider" value="true"/>
    <feature spec="subsystem.parley.connection-factory">
      <param name="connection-factory" value="JmsXA"/>
      <param name="entries" value="[java:/JmsXA,java:jboss/DefaultJMSConnectionFactory]"/>
    </feature>
    <feature spec="subsystem.parley.connection-factory">
      <param name="connection-factory" value="ConnectionFactory"/>
      <param name="entries" value="[java:/ConnectionFactory]"/>
      <param name="transactional" value="false"/>
    </feature>
    <feature spec="subsystem.parley.jms-queue">
      <param name="jms-queue" value="DLQ"/>
      <param name="entries" value="[java:/jms/queue/DLQ]"/>
    </feature>
  </feature>

  <feature spec="subsystem.ee.service.default-bindings">
    <param name="jms-connection-factory" value="java:jboss/DefaultJMSConnectionFactory"/>
  </feature>

  <feature-group name="ejb3-mdb-pool"/>
  <feature spec="subsystem.ejb3">
    <param name="default-resource-adapter-name" value="parley.rar"/>
    <param name="default-mdb-instance-pool" value="mdb-strict-max-pool"/>
  </feature>

  <!-- A bootable jar deletes its data directory, and does not let it be moved. The default is WildFly's usual place. -->
  <feature spec="subsystem.transactions">
    <param name="object-store-path" value="${parley.transactionLog,env.PARLEY_TRANSACTION_LOG:${jboss.server.data.dir}/tx-object-store}"/>
    <unset param="object-store-relative-to"/>
  </feature>
</layer-spec>
