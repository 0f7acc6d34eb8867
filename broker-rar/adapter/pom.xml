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
      <artifactId>parley-admin</artifactId>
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
  </dependencies>

  <build>
    <finalName>parley</finalName>
    <plugins>
      <!-- Applications see every class of the archive. Native code ties the driver to its package names, so it cannot
           be relocated: it goes where only the store's own class loader looks. It stays packed, as WildFly
           would try to load the native libraries of every platform. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>hide-sqlite</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>org.xerial</groupId>
                  <artifactId>sqlite-jdbc</artifactId>
                  <destFileName>sqlite-jdbc.zip</destFileName>
                </artifactItem>
              </artifactItems>
              <outputDirectory>${project.build.outputDirectory}/META-INF/parley</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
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
        <version>3.6.2</version>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/parley/parley-provider.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <includes>
                  <include>dev.parley:*</include>
                  <include>org.antlr:*</include>
                  <include>org.bouncycastle:*</include>
                  <include>org.postgresql:*</include>
                  <include>com.zaxxer:*</include>
                  <include>io.netty:*</include>
                  <include>info.picocli:*</include>
                  <include>com.fasterxml.jackson.core:*</include>
                  <include>io.micrometer:*</include>
                  <include>io.prometheus:*</include>
                  <include>org.hdrhistogram:*</include>
                  <include>org.latencyutils:*</include>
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
                  <pattern>picocli</pattern>
                  <shadedPattern>dev.parley.shaded.picocli</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.fasterxml.jackson</pattern>
                  <shadedPattern>dev.parley.shaded.jackson</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>io.micrometer</pattern>
                  <shadedPattern>dev.parley.shaded.micrometer</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>io.prometheus</pattern>
                  <shadedPattern>dev.parley.shaded.prometheus</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.HdrHistogram</pattern>
                  <shadedPattern>dev.parley.shaded.hdrhistogram</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.LatencyUtils</pattern>
                  <shadedPattern>dev.parley.shaded.latencyutils</shadedPattern>
                </relocation>
                <!-- Netty allows a prefix, but needs its own name to be kept. -->
                <relocation>
                  <pattern>io.netty</pattern>
                  <shadedPattern>dev.parley.shaded.io.netty</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/maven/**</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>module-info.class</exclude>
                    <!-- Bouncy Castle is signed, and is not used as a provider. -->
                    <exclude>META-INF/*.SF</exclude>
                    <exclude>META-INF/*.DSA</exclude>
                    <exclude>META-INF/*.RSA</exclude>
                    <exclude>META-INF/services/java.security.Provider</exclude>
                    <!-- WildFly would offer the driver to datasources. -->
                    <exclude>META-INF/services/java.sql.Driver</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>io.netty:*</artifact>
                  <excludes>
                    <exclude>META-INF/**</exclude>
                  </excludes>
                </filter>
                <!-- Their services and descriptors would offer the application classes that have moved. -->
                <filter>
                  <artifact>com.fasterxml.jackson.core:*</artifact>
                  <excludes>
                    <exclude>META-INF/services/**</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>io.micrometer:*</artifact>
                  <excludes>
                    <exclude>META-INF/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/services/dev.parley.runtime.broker.Attendant</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE.md</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE</resource>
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
