<?xml version="1.0" encoding="UTF-8"?>
<!-- The managed.* properties are set by ManagedServerSetup. -->
<arquillian xmlns="http://jboss.org/schema/arquillian">
  <container qualifier="wildfly" default="true">
    <configuration>
      <property name="jbossHome">${wildfly.home}</property>
      <property name="javaHome">${java.home}</property>
      <property name="serverConfig">standalone-full.xml</property>
      <property name="cleanServerBaseDir">${managed.directory}</property>
      <property name="managementPort">${managed.managementPort}</property>
      <property name="javaVmArguments">${managed.jvmOptions}</property>
      <property name="startupTimeoutInSeconds">180</property>
    </configuration>
  </container>
</arquillian>
