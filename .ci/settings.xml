<?xml version="1.0" encoding="UTF-8"?>
<settings xmlns="http://maven.apache.org/SETTINGS/1.2.0">
  <mirrors>
    <!-- WildFly's POMs name other repositories, which Maven would ask first. The build needs only Central. -->
    <mirror>
      <id>only-central</id>
      <mirrorOf>external:*,!central</mirrorOf>
      <url>file:///blocked</url>
      <blocked>true</blocked>
    </mirror>
  </mirrors>
</settings>
