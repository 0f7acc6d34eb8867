<?xml version="1.0" encoding="UTF-8"?>
<persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.0">
  <!-- Both units are told their dialect, so that they start while the database is down. -->
  <persistence-unit name="shop">
    <jta-data-source>java:/ShopDS</jta-data-source>
    <properties>
      <property name="hibernate.dialect" value="org.hibernate.dialect.PostgreSQLDialect"/>
      <property name="hibernate.boot.allow_jdbc_metadata_access" value="false"/>
    </properties>
  </persistence-unit>
  <persistence-unit name="other">
    <jta-data-source>java:/OtherDS</jta-data-source>
    <properties>
      <property name="hibernate.dialect" value="org.hibernate.dialect.PostgreSQLDialect"/>
      <property name="hibernate.boot.allow_jdbc_metadata_access" value="false"/>
    </properties>
  </persistence-unit>
</persistence>
