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

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>limits</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <!-- By name as well, so that a module with none starts no JVM. -->
              <includes>
                <include>**/*LimitsTest.java</include>
              </includes>
              <groups>limits</groups>
              <excludedGroups>none()</excludedGroups>
              <argLine>${argLine} -Xmx256m</argLine>
              <forkCount>1</forkCount>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>stress</id>
      <dependencies>
        <!-- FuzzTarget starts it from the tests' class path. -->
        <dependency>
          <groupId>com.code-intelligence</groupId>
          <artifactId>jazzer</artifactId>
          <version>0.30.0</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
