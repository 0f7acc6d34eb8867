<?xml version="1.0" encoding="UTF-8"?>
<feature-pack xmlns="urn:jboss:galleon:feature-pack:4.0" location="${project.groupId}:${project.artifactId}:${project.version}">
  <dependencies>
    <!-- The user's layers decide what the server gets of it. -->
    <dependency location="org.wildfly:wildfly-ee-galleon-pack:${wildfly.version}">
      <origin>org.wildfly:wildfly-ee-galleon-pack</origin>
      <default-configs inherit="false"/>
      <packages inherit="false"/>
    </dependency>
  </dependencies>
</feature-pack>
