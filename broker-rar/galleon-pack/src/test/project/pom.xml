<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- A user's project. The test gives it parley.version and wildfly.version. -->
  <groupId>example</groupId>
  <artifactId>post</artifactId>
  <version>1</version>
  <packaging>war</packaging>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.parley</groupId>
      <artifactId>parley-api</artifactId>
      <version>${parley.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>jakarta.platform</groupId>
      <artifactId>jakarta.jakartaee-api</artifactId>
      <version>10.0.0</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>post</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-war-plugin</artifactId>
        <version>3.4.0</version>
      </plugin>
      <plugin>
        <groupId>org.wildfly.plugins</groupId>
        <artifactId>wildfly-maven-plugin</artifactId>
        <version>5.1.5.Final</version>
        <configuration>
          <feature-packs>
            <feature-pack>
              <location>org.wildfly:wildfly-ee-galleon-pack:${wildfly.version}</location>
            </feature-pack>
            <feature-pack>
              <location>dev.parley:parley-galleon-pack:${parley.version}</location>
            </feature-pack>
          </feature-packs>
          <layers>
            <layer>ee-core-profile-server</layer>
            <layer>parley</layer>
          </layers>
          <packaging-scripts>
            <packaging-script>
              <commands>
                <command>/subsystem=parley:write-attribute(name=max-body-size, value=100000)</command>
                <command>/subsystem=parley/jms-queue=Letters:add(entries=[java:/jms/queue/Letters])</command>
              </commands>
            </packaging-script>
          </packaging-scripts>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>package</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- A thin server, from WildFly's other pack. -->
    <profile>
      <id>thin</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.wildfly.plugins</groupId>
            <artifactId>wildfly-maven-plugin</artifactId>
            <configuration>
              <feature-packs>
                <feature-pack>
                  <location>org.wildfly:wildfly-galleon-pack:${wildfly.version}</location>
                </feature-pack>
                <feature-pack>
                  <location>dev.parley:parley-galleon-pack:${parley.version}</location>
                </feature-pack>
              </feature-packs>
              <galleon-options>
                <jboss-maven-dist>true</jboss-maven-dist>
              </galleon-options>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
