<?xml version="1.0" encoding="UTF-8"?>
<!-- Only the subsystems that the crash tests use, because they boot so often. -->
<server xmlns="urn:jboss:domain:community:20.0">
  <extensions>
    <extension module="org.jboss.as.connector"/>
    <extension module="org.jboss.as.ee"/>
    <extension module="org.jboss.as.ejb3"/>
    <extension module="org.jboss.as.logging"/>
    <extension module="org.jboss.as.naming"/>
    <extension module="org.jboss.as.transactions"/>
    <extension module="org.wildfly.extension.io"/>
    <extension module="org.wildfly.extension.undertow"/>
  </extensions>
  <management>
    <management-interfaces>
      <http-interface console-enabled="false">
        <http-upgrade enabled="true"/>
        <socket-binding http="management-http"/>
      </http-interface>
    </management-interfaces>
  </management>
  <profile>
    <subsystem xmlns="urn:jboss:domain:logging:8.0">
      <console-handler name="CONSOLE">
        <formatter>
          <pattern-formatter pattern="%d{HH:mm:ss,SSS} %-5p [%c] (%t) %s%e%n"/>
        </formatter>
      </console-handler>
      <root-logger>
        <level name="INFO"/>
        <handlers>
          <handler name="CONSOLE"/>
        </handlers>
      </root-logger>
    </subsystem>
    <subsystem xmlns="urn:jboss:domain:datasources:7.2">
      <datasources>
        <datasource jndi-name="java:/SharedDS" pool-name="SharedDS">
          <connection-url>${crash.database}</connection-url>
          <driver>postgresql.jar</driver>
          <pool><max-pool-size>200</max-pool-size></pool>
          <security user-name="postgres" password="unused"/>
        </datasource>
        <xa-datasource jndi-name="java:/SharedXaDS" pool-name="SharedXaDS">
          <xa-datasource-property name="URL">${crash.database}</xa-datasource-property>
          <xa-datasource-class>org.postgresql.xa.PGXADataSource</xa-datasource-class>
          <driver>postgresql.jar</driver>
          <xa-pool><max-pool-size>200</max-pool-size></xa-pool>
          <security user-name="postgres" password="unused"/>
        </xa-datasource>
        <xa-datasource jndi-name="java:/LedgerDS" pool-name="LedgerDS">
          <xa-datasource-property name="URL">${crash.database}</xa-datasource-property>
          <xa-datasource-class>org.postgresql.xa.PGXADataSource</xa-datasource-class>
          <driver>postgresql.jar</driver>
          <xa-pool><max-pool-size>200</max-pool-size></xa-pool>
          <security user-name="postgres" password="unused"/>
        </xa-datasource>
      </datasources>
    </subsystem>
    <subsystem xmlns="urn:jboss:domain:ee:6.0"/>
    <subsystem xmlns="urn:jboss:domain:ejb3:10.0">
      <mdb>
        <resource-adapter-ref resource-adapter-name="parley.rar"/>
        <bean-instance-pool-ref pool-name="mdb"/>
      </mdb>
      <pools>
        <bean-instance-pools>
          <strict-max-pool name="mdb" max-pool-size="60"/>
        </bean-instance-pools>
      </pools>
      <timer-service thread-pool-name="default" default-data-store="timers">
        <data-stores>
          <file-data-store name="timers" path="timers" relative-to="jboss.server.data.dir"/>
        </data-stores>
      </timer-service>
      <thread-pools>
        <thread-pool name="default"><max-threads count="1"/></thread-pool>
      </thread-pools>
    </subsystem>
    <subsystem xmlns="urn:jboss:domain:io:4.0" default-worker="default">
      <worker name="default" task-max-threads="${crash.httpThreads:100}"/>
    </subsystem>
    <subsystem xmlns="urn:jboss:domain:jca:6.0">
      <archive-validation enabled="false"/>
      <bean-validation enabled="false"/>
      <default-workmanager>
        <!-- Enough for a delivery at every crash point. -->
        <short-running-threads>
          <core-threads count="200"/>
          <queue-length count="200"/>
          <max-threads count="200"/>
        </short-running-threads>
        <long-running-threads>
          <core-threads count="200"/>
          <queue-length count="200"/>
          <max-threads count="200"/>
        </long-running-threads>
      </default-workmanager>
      <cached-connection-manager/>
    </subsystem>
    <subsystem xmlns="urn:jboss:domain:naming:2.0"/>
    <subsystem xmlns="urn:jboss:domain:resource-adapters:7.1"/>
    <subsystem xmlns="urn:jboss:domain:transactions:6.0">
      <core-environment node-identifier="crash">
        <process-id><uuid/></process-id>
      </core-environment>
      <recovery-environment socket-binding="txn-recovery-environment" status-socket-binding="txn-status-manager"/>
      <object-store path="tx-object-store" relative-to="jboss.server.data.dir"/>
    </subsystem>
    <subsystem xmlns="urn:jboss:domain:undertow:community:14.0">
      <byte-buffer-pool name="default"/>
      <buffer-cache name="default"/>
      <server name="default-server">
        <http-listener name="default" socket-binding="http"/>
        <host name="default-host"/>
      </server>
      <servlet-container name="default"/>
    </subsystem>
  </profile>
  <interfaces>
    <interface name="loopback">
      <inet-address value="127.0.0.1"/>
    </interface>
  </interfaces>
  <socket-binding-group name="sockets" default-interface="loopback" port-offset="${jboss.socket.binding.port-offset}">
    <socket-binding name="http" port="8080"/>
    <socket-binding name="management-http" port="9990"/>
    <socket-binding name="txn-recovery-environment" port="4712"/>
    <socket-binding name="txn-status-manager" port="4713"/>
  </socket-binding-group>
  <deployments>
    <deployment name="postgresql.jar" runtime-name="postgresql.jar">
      <fs-archive path="deployments/postgresql.jar" relative-to="jboss.server.base.dir"/>
    </deployment>
    <deployment name="parley.rar" runtime-name="parley.rar">
      <fs-archive path="deployments/parley.rar" relative-to="jboss.server.base.dir"/>
    </deployment>
    <deployment name="ledger.war" runtime-name="ledger.war">
      <fs-archive path="deployments/ledger.war" relative-to="jboss.server.base.dir"/>
    </deployment>
  </deployments>
</server>
