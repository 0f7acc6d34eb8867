<?xml version="1.0" encoding="UTF-8"?>
<application xmlns="https://jakarta.ee/xml/ns/jakartaee" version="10">
  <module>
    <ejb>billing-ejb.jar</ejb>
  </module>
  <module>
    <web>
      <web-uri>billing-web.war</web-uri>
      <context-root>billing</context-root>
    </web>
  </module>
  <library-directory>lib</library-directory>
</application>
