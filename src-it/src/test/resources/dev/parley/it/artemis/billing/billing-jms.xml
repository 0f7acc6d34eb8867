<?xml version="1.0" encoding="UTF-8"?>
<messaging-deployment xmlns="urn:jboss:messaging-activemq-deployment:1.0">
  <server name="default">
    <jms-destinations>
      <jms-queue name="AuditQueue">
        <entry name="queue/audit"/>
        <entry name="java:jboss/exported/jms/queue/audit"/>
        <durable>true</durable>
      </jms-queue>
      <jms-queue name="DocumentQueue">
        <entry name="/queue/documents"/>
        <entry name="jms/queue/billingDocuments"/>
      </jms-queue>
      <jms-queue name="PaymentQueue">
        <entry name="java:/queue/payments"/>
      </jms-queue>
      <jms-topic name="AuditTopic">
        <entry name="topic/audit"/>
      </jms-topic>
    </jms-destinations>
  </server>
</messaging-deployment>
