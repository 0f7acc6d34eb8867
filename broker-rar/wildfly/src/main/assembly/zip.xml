<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>zip</id>
  <formats>
    <format>zip</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <fileSets>
    <fileSet>
      <directory>src/main/server</directory>
      <outputDirectory>.</outputDirectory>
    </fileSet>
  </fileSets>
  <!-- The names have no version, so that a later zip replaces each file. -->
  <dependencySets>
    <dependencySet>
      <includes>
        <include>dev.parley:parley-wildfly:jar</include>
        <include>dev.parley:parley-wildfly-spi</include>
      </includes>
      <outputDirectory>modules/system/add-ons/parley/dev/parley/wildfly/main</outputDirectory>
      <outputFileNameMapping>${artifact.artifactId}.jar</outputFileNameMapping>
    </dependencySet>
    <dependencySet>
      <scope>provided</scope>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>dev.parley:parley-rar</include>
      </includes>
      <outputDirectory>modules/system/add-ons/parley/dev/parley/wildfly/main/adapter</outputDirectory>
      <outputFileNameMapping>parley.rar</outputFileNameMapping>
    </dependencySet>
  </dependencySets>
</assembly>
