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
    <module>amqp</module>
    <module>admin</module>
    <module>testkit</module>
    <module>cli</module>
    <module>wildfly-spi</module>
    <module>adapter</module>
    <module>wildfly</module>
    <module>galleon-pack</module>
    <module>bom</module>
    <!-- Helpers for tests, and the tests that need them and so cannot be in the module that they test. -->
    <module>test-support</module>
    <module>test-brokers</module>
    <module>engine-tests</module>
    <module>runtime-tests</module>
    <module>broker-tests</module>
  </modules>

  <properties>
    <jackson.version>2.23.0</jackson.version>
    <!-- A module whose jar reaches an application sets its own. -->
    <module.name>dev.parley.internal</module.name>
    <!-- A module that has tests with the tag every-store sets this to "test". -->
    <every-store.phase>none</every-store.phase>
  </properties>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <configuration>
            <archive>
              <manifestEntries>
                <Automatic-Module-Name>${module.name}</Automatic-Module-Name>
              </manifestEntries>
            </archive>
          </configuration>
        </plugin>
        <!-- A module's entry points are in the package that has its name. Those below it are internal. -->
        <plugin>
          <artifactId>maven-javadoc-plugin</artifactId>
          <configuration>
            <legacyMode>true</legacyMode>
            <excludePackageNames>${module.name}.*</excludePackageNames>
          </configuration>
        </plugin>
        <!-- What parley.rar and parley-cli.jar have in common. ArchiveContentsIT and TrimmedLibrariesIT test the result. -->
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>3.6.2</version>
          <configuration>
            <createDependencyReducedPom>false</createDependencyReducedPom>
            <!-- Leaves out each class that no other refers to, unless a filter includes it. -->
            <minimizeJar>true</minimizeJar>
            <filters>
              <filter>
                <artifact>*:*</artifact>
                <excludes>
                  <exclude>META-INF/MANIFEST.MF</exclude>
                  <exclude>META-INF/INDEX.LIST</exclude>
                  <exclude>META-INF/maven/**/pom.*</exclude>
                  <exclude>META-INF/native-image/**</exclude>
                  <exclude>META-INF/versions/**</exclude>
                  <exclude>module-info.class</exclude>
                  <!-- Bouncy Castle is signed, and is not used as a provider. -->
                  <exclude>META-INF/*.SF</exclude>
                  <exclude>META-INF/*.DSA</exclude>
                  <exclude>META-INF/*.RSA</exclude>
                  <exclude>META-INF/services/java.security.Provider</exclude>
                </excludes>
              </filter>
              <filter>
                <artifact>io.netty:*</artifact>
                <excludes>
                  <exclude>META-INF/**</exclude>
                </excludes>
              </filter>
              <!-- These have classes that are loaded by name, so they stay whole. -->
              <filter>
                <artifact>dev.parley:*</artifact>
                <includes>
                  <include>**</include>
                </includes>
              </filter>
              <filter>
                <artifact>org.postgresql:*</artifact>
                <includes>
                  <include>**</include>
                </includes>
              </filter>
              <filter>
                <artifact>com.zaxxer:*</artifact>
                <includes>
                  <include>**</include>
                </includes>
              </filter>
              <filter>
                <artifact>org.xerial:*</artifact>
                <includes>
                  <include>**</include>
                </includes>
                <!-- The 32-bit platforms, other than Linux on ARMv7. -->
                <excludes>
                  <exclude>org/sqlite/native/*/x86/**</exclude>
                  <exclude>org/sqlite/native/Linux/arm/**</exclude>
                  <exclude>org/sqlite/native/Linux/armv6/**</exclude>
                  <exclude>org/sqlite/native/Windows/armv7/**</exclude>
                </excludes>
              </filter>
            </filters>
            <transformers>
              <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
              <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                <resource>META-INF/LICENSE</resource>
              </transformer>
              <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                <resource>META-INF/LICENSE.txt</resource>
              </transformer>
              <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                <resource>META-INF/LICENSE.md</resource>
              </transformer>
              <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                <resource>META-INF/NOTICE</resource>
              </transformer>
            </transformers>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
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
          <!-- The tests with the tag every-store run on SQLite with all the others, and then on each PostgreSQL mode. -->
          <execution>
            <id>postgres</id>
            <phase>${every-store.phase}</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <groups>every-store</groups>
              <reportNameSuffix>postgres</reportNameSuffix>
              <systemPropertyVariables>
                <test.store>POSTGRES</test.store>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <execution>
            <id>shared</id>
            <phase>${every-store.phase}</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <groups>every-store</groups>
              <!-- On a shared datasource the broker is no XA resource. -->
              <excludedGroups>xa-resource,${excludedGroups}</excludedGroups>
              <reportNameSuffix>shared</reportNameSuffix>
              <systemPropertyVariables>
                <test.store>SHARED</test.store>
              </systemPropertyVariables>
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
