<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.hyperslab</groupId>
    <artifactId>hyperslab-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>hyperslab-bench</artifactId>
  <name>Hyperslab bench</name>
  <description>The benchmark workloads.</description>

  <properties>
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.hyperslab</groupId>
      <artifactId>hyperslab-transport-aeron</artifactId>
    </dependency>
    <dependency>
      <groupId>io.hyperslab</groupId>
      <artifactId>hyperslab-format-cdf5</artifactId>
    </dependency>
    <dependency>
      <groupId>io.hyperslab</groupId>
      <artifactId>hyperslab-format-h5</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
    </dependency>
  </dependencies>
</project>
