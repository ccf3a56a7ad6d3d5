<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.hyperslab</groupId>
    <artifactId>hyperslab-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>hyperslab-format-cdf5</artifactId>
  <name>Hyperslab format-cdf5</name>
  <description>The classic netCDF formats: CDF-1, CDF-2 and CDF-5.</description>

  <dependencies>
    <dependency>
      <groupId>io.hyperslab</groupId>
      <artifactId>hyperslab-engine</artifactId>
    </dependency>
  </dependencies>
</project>
