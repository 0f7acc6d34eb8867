<?xml version="1.0" encoding="UTF-8"?>
<persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.0">
  <persistence-unit name="shop">
    <jta-data-source>java:jboss/datasources/ShopDS</jta-data-source>
    <properties>
      <property name="jakarta.persistence.schema-generation.database.action" value="create"/>
      <property name="jakarta.persistence.schema-generation.create-source" value="script"/>
      <property name="jakarta.persistence.schema-generation.create-script-source" value="META-INF/tables.sql"/>
      <property name="hibernate.hbm2ddl.import_files_sql_extractor" value="multi-line"/>
      <property name="hibernate.hbm2ddl.halt_on_error" value="true"/>
    </properties>
  </persistence-unit>
</persistence>
