<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.hyperslab</groupId>
    <artifactId>hyperslab-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>hyperslab-tests</artifactId>
  <name>Hyperslab tests</name>
  <description>Tests that cross modules, processes or tools.</description>

  <dependencies>
    <dependency>
      <groupId>io.hyperslab</groupId>
      <artifactId>hyperslab-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.jhdf</groupId>
      <artifactId>jhdf</artifactId>
      <version>0.13.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer</artifactId>
      <version>0.30.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
