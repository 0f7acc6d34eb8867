<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>pack</id>
  <formats>
    <format>zip</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <fileSets>
    <fileSet>
      <directory>${pack.directory}</directory>
      <outputDirectory>.</outputDirectory>
    </fileSet>
    <!-- A layer is not filtered, since its expressions are for the server. -->
    <fileSet>
      <directory>src/main/pack</directory>
      <outputDirectory>.</outputDirectory>
      <excludes>
        <exclude>feature-pack.xml</exclude>
      </excludes>
    </fileSet>
  </fileSets>
  <files>
    <file>
      <source>src/main/pack/feature-pack.xml</source>
      <filtered>true</filtered>
    </file>
  </files>
</assembly>
