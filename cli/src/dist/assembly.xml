<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>dist</id>
  <includeBaseDirectory>false</includeBaseDirectory>
  <fileSets>
    <fileSet>
      <directory>src/dist/bin</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>src/dist/lib</directory>
      <outputDirectory>lib</outputDirectory>
    </fileSet>
  </fileSets>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <excludes>
        <exclude>io.hyperslab:hyperslab-store-s3</exclude>
        <exclude>software.amazon.*:*</exclude>
        <exclude>org.apache.httpcomponents.*:*</exclude>
        <exclude>org.reactivestreams:*</exclude>
      </excludes>
    </dependencySet>
    <dependencySet>
      <!-- Apart, since a JVM opens every jar of its class path when it looks for a format. -->
      <outputDirectory>lib/s3</outputDirectory>
      <includes>
        <include>io.hyperslab:hyperslab-store-s3</include>
        <include>software.amazon.*:*</include>
        <include>org.apache.httpcomponents.*:*</include>
        <include>org.reactivestreams:*</include>
      </includes>
    </dependencySet>
  </dependencySets>
</assembly>
