<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <fileSets>
    <fileSet>
      <directory>target/dist/bin</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>target/dist/lib</directory>
      <outputDirectory>lib</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>..</directory>
      <outputDirectory />
      <includes>
        <include>LICENSE</include>
        <include>README.md</include>
        <include>docs/*</include>
        <include>examples/*.java</include>
      </includes>
    </fileSet>
  </fileSets>
  <files>
    <file>
      <source>target/hyperslab.bash</source>
      <outputDirectory>share/bash-completion/completions</outputDirectory>
      <destName>hyperslab</destName>
    </file>
  </files>
</assembly>
