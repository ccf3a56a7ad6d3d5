<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.hyperslab</groupId>
    <artifactId>hyperslab-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>hyperslab</artifactId>
  <name>Hyperslab library</name>
  <description>Reads and writes HDF5, netCDF-4 and classic netCDF, with nothing to install.</description>

  <dependencies>
    <dependency>
      <groupId>io.hyperslab</groupId>
      <artifactId>hyperslab-format-cdf5</artifactId>
    </dependency>
    <dependency>
      <groupId>io.hyperslab</groupId>
      <artifactId>hyperslab-format-h5</artifactId>
    </dependency>
  </dependencies>
</project>
