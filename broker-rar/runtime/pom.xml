<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.parley</groupId>
    <artifactId>parley-provider</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>parley-runtime</artifactId>
  <name>Parley runtime</name>
  <!-- Its tests are in runtime-tests. -->
  <description>Runs a broker in plain Java, and under the resource adapter</description>

  <properties>
    <module.name>dev.parley.runtime</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.parley</groupId>
      <artifactId>parley-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.parley</groupId>
      <artifactId>parley-store-sqlite</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.parley</groupId>
      <artifactId>parley-tsql</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.parley</groupId>
      <artifactId>parley-store-postgres</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.parley</groupId>
      <artifactId>parley-transport</artifactId>
    </dependency>
    <!-- For the shared datasource, which only a server has. -->
    <dependency>
      <groupId>jakarta.transaction</groupId>
      <artifactId>jakarta.transaction-api</artifactId>
      <version>2.0.1</version>
      <scope>provided</scope>
    </dependency>
    <!-- JSON Binding. The resource adapter uses the server's instead. -->
    <dependency>
      <groupId>org.eclipse</groupId>
      <artifactId>yasson</artifactId>
    </dependency>
    <!-- A program that binds XML has this and an implementation already. -->
    <dependency>
      <groupId>jakarta.xml.bind</groupId>
      <artifactId>jakarta.xml.bind-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <!-- Loaded only if tracing is on, from the program or the server. -->
    <dependency>
      <groupId>io.opentelemetry</groupId>
      <artifactId>opentelemetry-api</artifactId>
      <version>${opentelemetry.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
