<?xml version="1.0" encoding="UTF-8"?>
<ironjacamar xmlns="http://www.ironjacamar.org/doc/schema">
  <transaction-support>XATransaction</transaction-support>
  <connection-definitions>
    <!-- Parley closes each handle as soon as it is enlisted, so the server need not track them. -->
    <connection-definition class-name="dev.parley.adapter.ParleyManagedConnectionFactory"
                           jndi-name="java:/parley/ConnectionFactory" pool-name="Parley"
                           use-ccm="false" tracking="false">
      <xa-pool>
        <!-- A connection is a few objects on the heap. -->
        <max-pool-size>1000</max-pool-size>
      </xa-pool>
      <!-- Parley reads neither value, but the server recovers nothing without both. -->
      <recovery>
        <recover-credential>
          <user-name>unused</user-name>
          <password>unused</password>
        </recover-credential>
      </recovery>
    </connection-definition>
    <connection-definition class-name="dev.parley.adapter.JmsManagedConnectionFactory"
                           jndi-name="java:/parley/JmsConnectionFactory" pool-name="ParleyJms"
                           use-ccm="false" tracking="false">
      <xa-pool>
        <max-pool-size>1000</max-pool-size>
      </xa-pool>
      <recovery>
        <recover-credential>
          <user-name>unused</user-name>
          <password>unused</password>
        </recover-credential>
      </recovery>
    </connection-definition>
  </connection-definitions>
</ironjacamar>
