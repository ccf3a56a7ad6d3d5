<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.hyperslab</groupId>
    <artifactId>hyperslab-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>hyperslab-bom</artifactId>
  <packaging>pom</packaging>
  <name>Hyperslab BOM</name>
  <description>Matching versions of the Hyperslab libraries.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.hyperslab</groupId>
        <artifactId>hyperslab</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.hyperslab</groupId>
        <artifactId>hyperslab-pack</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.hyperslab</groupId>
        <artifactId>hyperslab-engine</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.hyperslab</groupId>
        <artifactId>hyperslab-transport-aeron</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.hyperslab</groupId>
        <artifactId>hyperslab-format-cdf5</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.hyperslab</groupId>
        <artifactId>hyperslab-format-h5</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.hyperslab</groupId>
        <artifactId>hyperslab-store-s3</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <!-- Keeps the parent's own versions out of the projects that import this. -->
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <configuration>
          <pomElements>
            <dependencyManagement>interpolate</dependencyManagement>
            <dependencies>remove</dependencies>
          </pomElements>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
