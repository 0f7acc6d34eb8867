<?xml version="1.0" encoding="UTF-8"?>
<!--
  WildFly's own H2, so that the sample needs no set-up. Use a database server in production.
  Keep it an xa-datasource with a user and a password, or WildFly will not recover its transactions after a crash.
-->
<datasources xmlns="http://www.jboss.org/ironjacamar/schema">
  <xa-datasource jndi-name="java:jboss/datasources/ShopDS" pool-name="ShopDS">
    <!-- Without WRITE_DELAY=0, H2 loses its last commits when the process is killed. -->
    <xa-datasource-property name="URL">jdbc:h2:${jboss.server.data.dir}/shop;WRITE_DELAY=0;DB_CLOSE_ON_EXIT=FALSE</xa-datasource-property>
    <driver>h2</driver>
    <xa-pool>
      <max-pool-size>40</max-pool-size>
    </xa-pool>
    <security>
      <user-name>shop</user-name>
      <password>shop</password>
    </security>
  </xa-datasource>
</datasources>
