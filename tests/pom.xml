<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.hyperslab</groupId>
    <artifactId>hyperslab-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>hyperslab-tests</artifactId>
  <name>Hyperslab tests</name>
  <description>Tests that cross modules, processes or tools.</description>

  <properties>
    <!-- Many of these tests wait for a process or a deadline, or use one core. -->
    <test.forks>2</test.forks>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.hyperslab</groupId>
      <artifactId>hyperslab-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.jhdf</groupId>
      <artifactId>jhdf</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer</artifactId>
      <version>0.30.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <forkCount>${test.forks}</forkCount>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
        <executions>
          <execution>
            <!-- The Spark module's tests use the helpers. -->
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <includes>io/hyperslab/tests/support/*</includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Some of its tests take gigabytes, or every core. -->
      <id>reference</id>
      <properties>
        <test.forks>1</test.forks>
      </properties>
    </profile>
  </profiles>
</project>
