<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.parley</groupId>
    <artifactId>parley-provider</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>parley-rar</artifactId>
  <packaging>rar</packaging>
  <name>Parley resource adapter</name>
  <description>The broker as a Jakarta Connectors archive</description>

  <dependencies>
    <!-- Optional, so that none of it reaches the class path of a project that depends on the archive. -->
    <dependency>
      <groupId>dev.parley</groupId>
      <artifactId>parley-jms</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.parley</groupId>
      <artifactId>parley-amqp</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.parley</groupId>
      <artifactId>parley-admin</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.parley</groupId>
      <artifactId>parley-wildfly-spi</artifactId>
      <optional>true</optional>
    </dependency>
    <!-- The server has its own, and an application that saw a second one here would get classes that do not match. -->
    <dependency>
      <groupId>jakarta.jms</groupId>
      <artifactId>jakarta.jms-api</artifactId>
      <version>3.1.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.eclipse</groupId>
      <artifactId>yasson</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>jakarta.platform</groupId>
      <artifactId>jakarta.jakartaee-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <!-- Each is loaded only if the server has its subsystem. -->
    <dependency>
      <groupId>io.opentelemetry</groupId>
      <artifactId>opentelemetry-api</artifactId>
      <version>${opentelemetry.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
      <version>1.15.7</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.eclipse.microprofile.health</groupId>
      <artifactId>microprofile-health-api</artifactId>
      <version>4.0.1</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>parley</finalName>
    <plugins>
      <!-- A jar that brings an index is not scanned for annotations, which would take WildFly seconds for all the libraries. -->
      <plugin>
        <groupId>io.smallrye</groupId>
        <artifactId>jandex-maven-plugin</artifactId>
        <version>3.2.7</version>
        <executions>
          <execution>
            <goals>
              <goal>jandex</goal>
            </goals>
            <!-- WildFly warns of CDI's annotations in an archive that has no beans, even if they are an extension's. -->
            <configuration>
              <!-- The newest that WildFly 32 reads. -->
              <indexVersion>11</indexVersion>
              <fileSets>
                <fileSet>
                  <directory>${project.build.outputDirectory}</directory>
                  <excludes>
                    <exclude>**/cdi/**</exclude>
                  </excludes>
                </fileSet>
              </fileSets>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <!-- Applications see every class of the archive. Native code ties the driver to its package names, so it cannot
               be relocated: it goes where only the store's own class loader looks. It stays packed, as WildFly
               would try to load the native libraries of every platform. -->
          <execution>
            <id>sqlite</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/sqlite-jdbc.zip</outputFile>
              <minimizeJar>false</minimizeJar>
              <artifactSet>
                <includes>
                  <include>org.xerial:*</include>
                </includes>
                <excludes>
                  <exclude>dev.parley:*</exclude>
                </excludes>
              </artifactSet>
            </configuration>
          </execution>
          <execution>
            <id>provider</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/parley/parley-provider.jar</outputFile>
              <artifactSet>
                <includes>
                  <include>dev.parley:*</include>
                  <include>org.antlr:*</include>
                  <include>org.bouncycastle:*</include>
                  <include>org.postgresql:*</include>
                  <include>com.zaxxer:*</include>
                  <include>io.netty:*</include>
                  <include>org.apache.qpid:*</include>
                  <include>info.picocli:*</include>
                  <include>com.fasterxml.jackson.core:*</include>
                  <include>io.prometheus:*</include>
                  <include>org.slf4j:*</include>
                </includes>
              </artifactSet>
              <relocations>
                <relocation>
                  <pattern>org.antlr</pattern>
                  <shadedPattern>dev.parley.shaded.antlr</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.bouncycastle</pattern>
                  <shadedPattern>dev.parley.shaded.bouncycastle</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.postgresql</pattern>
                  <shadedPattern>dev.parley.shaded.postgresql</shadedPattern>
                </relocation>
                <!-- The driver's system properties, so that ours do not reach the application's copy. -->
                <relocation>
                  <pattern>pgjdbc.config.cleanup</pattern>
                  <shadedPattern>dev.parley.shaded.pgjdbc.cleanup</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.zaxxer.hikari</pattern>
                  <shadedPattern>dev.parley.shaded.hikari</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.qpid</pattern>
                  <shadedPattern>dev.parley.shaded.qpid</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>picocli</pattern>
                  <shadedPattern>dev.parley.shaded.picocli</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.fasterxml.jackson</pattern>
                  <shadedPattern>dev.parley.shaded.jackson</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>io.prometheus</pattern>
                  <shadedPattern>dev.parley.shaded.prometheus</shadedPattern>
                </relocation>
                <!-- Not every server has SLF4J. This copy has a provider of its own, and ignores the application's. -->
                <relocation>
                  <pattern>org.slf4j</pattern>
                  <shadedPattern>dev.parley.shaded.slf4j</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>slf4j.provider</pattern>
                  <shadedPattern>dev.parley.shaded.slf4j.provider</shadedPattern>
                </relocation>
                <!-- An annotation of Prometheus's classes, absent at run time. WildFly Preview would rewrite them, and fail at some. -->
                <relocation>
                  <pattern>javax.annotation.Nullable</pattern>
                  <shadedPattern>dev.parley.shaded.annotation.Nullable</shadedPattern>
                </relocation>
                <!-- Netty allows a prefix, but needs its own name to be kept. -->
                <relocation>
                  <pattern>io.netty</pattern>
                  <shadedPattern>dev.parley.shaded.io.netty</shadedPattern>
                </relocation>
              </relocations>
              <filters combine.children="append">
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <!-- WildFly would offer the driver to datasources, and the application would find our JSON parser. -->
                    <exclude>META-INF/services/java.sql.Driver</exclude>
                    <exclude>META-INF/services/com.fasterxml.*</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers combine.children="append">
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>META-INF/parley/sqlite-jdbc.zip</resource>
                  <file>${project.build.directory}/sqlite-jdbc.zip</file>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <manifestEntries>
                    <Implementation-Version>${project.version}</Implementation-Version>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-rar-plugin</artifactId>
        <version>3.0.0</version>
        <configuration>
          <includeJar>false</includeJar>
          <archive>
            <manifestEntries>
              <!-- A WildFly with no messaging subsystem does not give applications the JMS API by itself. -->
              <Dependencies>jakarta.jms.api export</Dependencies>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
