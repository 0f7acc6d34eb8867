<?xml version="1.0" encoding="UTF-8"?>
<jboss:ejb-jar xmlns:jboss="urn:jboss:jakartaee:1.0" xmlns="https://jakarta.ee/xml/ns/jakartaee"
               xmlns:binding="urn:resource-adapter-binding:2.0" version="4.0">
  <assembly-descriptor>
    <binding:resource-adapter-binding>
      <ejb-name>AuditSubscriber</ejb-name>
      <binding:resource-adapter-name>activemq-ra.rar</binding:resource-adapter-name>
    </binding:resource-adapter-binding>
  </assembly-descriptor>
</jboss:ejb-jar>
