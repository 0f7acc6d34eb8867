<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.parley</groupId>
    <artifactId>parley-provider</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>parley-bom</artifactId>
  <packaging>pom</packaging>
  <name>Parley bill of materials</name>
  <description>One version for all the artifacts that an application may name</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.parley</groupId>
        <artifactId>parley-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.parley</groupId>
        <artifactId>parley-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.parley</groupId>
        <artifactId>parley-runtime</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.parley</groupId>
        <artifactId>parley-jms</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.parley</groupId>
        <artifactId>parley-amqp</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.parley</groupId>
        <artifactId>parley-admin</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.parley</groupId>
        <artifactId>parley-rar</artifactId>
        <version>${project.version}</version>
        <type>rar</type>
      </dependency>
      <dependency>
        <groupId>dev.parley</groupId>
        <artifactId>parley-cli</artifactId>
        <version>${project.version}</version>
        <classifier>all</classifier>
      </dependency>
      <dependency>
        <groupId>dev.parley</groupId>
        <artifactId>parley-wildfly</artifactId>
        <version>${project.version}</version>
        <type>zip</type>
      </dependency>
      <dependency>
        <groupId>dev.parley</groupId>
        <artifactId>parley-galleon-pack</artifactId>
        <version>${project.version}</version>
        <type>zip</type>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <!-- Publishes it without its parent, whose versions of other libraries would otherwise bind the application. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <version>1.7.3</version>
        <configuration>
          <flattenMode>bom</flattenMode>
          <pomElements>
            <dependencies>remove</dependencies>
            <properties>remove</properties>
          </pomElements>
          <outputDirectory>${project.build.directory}</outputDirectory>
          <flattenedPomFilename>parley-bom.pom</flattenedPomFilename>
        </configuration>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>flatten</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
