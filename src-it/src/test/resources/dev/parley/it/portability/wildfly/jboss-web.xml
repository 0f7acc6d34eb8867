<!-- WildFly takes a lookup that has no scheme for a name in the module's own environment. -->
<jboss-web>
  <resource-ref>
    <res-ref-name>jdbc/Ledger</res-ref-name>
    <res-type>javax.sql.DataSource</res-type>
    <jndi-name>java:/jdbc/Ledger</jndi-name>
  </resource-ref>
  <resource-ref>
    <res-ref-name>parley/JmsConnectionFactory</res-ref-name>
    <res-type>jakarta.jms.ConnectionFactory</res-type>
    <jndi-name>java:/parley/JmsConnectionFactory</jndi-name>
  </resource-ref>
</jboss-web>
