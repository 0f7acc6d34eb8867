<server>
  <featureManager>
    <feature>cdi-4.0</feature>
    <feature>connectors-2.1</feature>
    <feature>enterpriseBeansLite-4.0</feature>
    <feature>jdbc-4.3</feature>
    <feature>jndi-1.0</feature>
    <feature>jsonb-3.0</feature>
    <feature>mdb-4.0</feature>
    <feature>messaging-3.1</feature>
    <feature>servlet-6.0</feature>
  </featureManager>

  <executor coreThreads="50"/>

  <resourceAdapter id="parley" location="${server.config.dir}/parley.rar"/>
  <connectionFactory jndiName="parley/ConnectionFactory">
    <properties.parley/>
  </connectionFactory>
  <jmsConnectionFactory jndiName="parley/JmsConnectionFactory">
    <properties.parley/>
  </jmsConnectionFactory>

  <webApplication location="${server.config.dir}/orders.war">
    <classloader classProviderRef="parley"/>
  </webApplication>
  <activationSpec id="orders/DialogReplier">
    <properties.parley.DialogListener queue="DialogRequests"/>
  </activationSpec>
  <activationSpec id="orders/TypedReplier">
    <properties.parley.TypedListener queue="TypedRequests"/>
  </activationSpec>
  <jmsQueue id="JmsRequests">
    <properties.parley name="JmsRequests"/>
  </jmsQueue>
  <jmsActivationSpec id="orders/JmsReplier">
    <properties.parley/>
  </jmsActivationSpec>

  <activationSpec id="orders/TimedReplier">
    <properties.parley.DialogListener queue="TimedRequests"/>
  </activationSpec>

  <library id="driver">
    <file name="${server.config.dir}/postgresql.jar"/>
  </library>
  <dataSource jndiName="jdbc/Ledger" type="javax.sql.XADataSource">
    <jdbcDriver libraryRef="driver" javax.sql.XADataSource="dev.parley.it.portability.driver.HoldingDataSource"/>
    <properties URL="${database}" user="postgres" password="unused"/>
  </dataSource>

  <httpEndpoint id="defaultHttpEndpoint" host="127.0.0.1" httpPort="${port}" httpsPort="-1"/>
  <logging consoleLogLevel="INFO" consoleFormat="SIMPLE"/>
</server>
