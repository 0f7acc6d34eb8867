<?xml version="1.0" encoding="UTF-8"?>
<installation xmlns="urn:jboss:galleon:provisioning:3.0">
  <feature-pack location="org.wildfly:wildfly-galleon-pack:@wildfly.version@">
    <default-configs inherit="false"/>
    <packages inherit="false"/>
  </feature-pack>
  <feature-pack location="dev.parley:parley-galleon-pack:@parley.version@">
    <default-configs inherit="false"/>
    <packages inherit="false"/>
  </feature-pack>
  <config model="standalone" name="standalone.xml">
    <layers>
      <include name="ee-core-profile-server"/>
      <include name="parley"/>
    </layers>
    <feature spec="subsystem.parley">
      <param name="max-body-size" value="100000"/>
      <feature spec="subsystem.parley.jms-queue">
        <param name="jms-queue" value="Letters"/>
        <param name="entries" value="[java:/jms/queue/Letters]"/>
      </feature>
    </feature>
  </config>
  <options>
    <option name="optional-packages" value="passive+"/>
    <option name="jboss-maven-dist" value="true"/>
  </options>
</installation>
