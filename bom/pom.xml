<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: a project that imports this must not inherit the versions of our libraries. -->
  <groupId>io.jetcdc</groupId>
  <artifactId>jet-cdc-bom</artifactId>
  <version>1.0.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Jet CDC bill of materials</name>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.jetcdc</groupId>
        <artifactId>jet-cdc-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.jetcdc</groupId>
        <artifactId>jet-cdc-mysql</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.jetcdc</groupId>
        <artifactId>jet-cdc-postgres</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.jetcdc</groupId>
        <artifactId>jet-cdc-yugabyte</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.jetcdc</groupId>
        <artifactId>jet-cdc-kafka</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.jetcdc</groupId>
        <artifactId>jet-cdc-request</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.jetcdc</groupId>
        <artifactId>jet-cdc-debezium</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.jetcdc</groupId>
        <artifactId>jet-cdc-cache</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.jetcdc</groupId>
        <artifactId>jet-cdc-changelog</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <!-- So that "mvn spotless:apply" finds the plugin here too. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
