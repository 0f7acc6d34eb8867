<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.parley</groupId>
    <artifactId>parley</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>parley-provider</artifactId>
  <packaging>pom</packaging>
  <name>Parley provider</name>
  <description>The modules behind parley.rar</description>

  <modules>
    <module>engine</module>
    <module>store-sqlite</module>
    <module>store-postgres</module>
    <module>tsql</module>
    <module>transport</module>
    <module>runtime</module>
    <module>jms</module>
    <module>admin</module>
    <module>testkit</module>
    <module>cli</module>
    <module>adapter</module>
  </modules>
</project>
