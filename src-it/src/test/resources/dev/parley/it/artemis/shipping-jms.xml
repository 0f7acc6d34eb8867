<?xml version="1.0" encoding="UTF-8"?>
<messaging-deployment xmlns="urn:jboss:messaging-activemq-deployment:1.0">
  <server>
    <jms-destinations>
      <jms-queue name="shipments">
        <entry name="java:/jms/queue/shipments"/>
        <durable>true</durable>
      </jms-queue>
    </jms-destinations>
  </server>
</messaging-deployment>
