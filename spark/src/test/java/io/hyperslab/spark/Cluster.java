package io.hyperslab.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hyperslab.tests.support.AwsSettings;
import io.hyperslab.tests.support.Jvm;
import io.hyperslab.tests.support.Seaweed;
import io.hyperslab.tests.support.Tools;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One Spark for all tests, with two executor JVMs, an S3 server and inputs. All is on loopback. */
final class Cluster implements BeforeAllCallback {
  static final Path JAR = Path.of(System.getProperty("hyperslab.jar"));
  static SparkSession spark;
  static Path inputs;

  @Override
  public void beforeAll(ExtensionContext context) {
    context
        .getRoot()
        .getStore(ExtensionContext.Namespace.GLOBAL)
        .getOrComputeIfAbsent(Running.class);
  }

  static String script(String name) throws IOException {
    try (var in = Cluster.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  static FileSystem s3() throws IOException {
    return FileSystem.get(URI.create("s3a://data/"), spark.sparkContext().hadoopConfiguration());
  }

  static final class Running implements AutoCloseable {
    private final Path folder = Files.createTempDirectory("spark");
    private final Seaweed seaweed = new Seaweed(Files.createDirectory(folder.resolve("s3")));
    private final AwsSettings settings = new AwsSettings(seaweed.host());

    Running() throws Exception {
      // The jar comes as a user's does; only Hadoop's part for S3 and the tests' own are installed.
      String installed =
          Stream.of(Jvm.classPath().split(File.pathSeparator))
              .filter(entry ->
                  entry.matches(
                      ".*(test-classes|/(hadoop-aws|bundle|analyticsaccelerator|wildfly)[^/]*)"))
              .collect(Collectors.joining(File.pathSeparator));
      String s3a = "spark.hadoop.fs.s3a.";
      spark =
          SparkSession.builder()
              .master("local-cluster[2,1,1024]")
              .config("spark.jars", JAR.toString())
              .config("spark.ui.enabled", false)
              .config("spark.driver.host", "127.0.0.1")
              .config("spark.driver.bindAddress", "127.0.0.1")
              .config("spark.executor.extraClassPath", installed)
              .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1")
              .config("spark.executorEnv.AWS_EC2_METADATA_DISABLED", "true")
              .config("spark.task.maxFailures", 2)
              .config(
                  "spark.serializer", "org.apache.spark.serializer.KryoSerializer") // The pickier.
              .config("spark.sql.shuffle.partitions", 2)
              .config("spark.sql.session.timeZone", "UTC")
              .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString())
              .config("spark.hadoop.fs.watched.impl", WatchedFiles.Remote.class.getName())
              .config("spark.hadoop.fs.watched.impl.disable.cache", true)
              .config(s3a + "endpoint", "http://" + seaweed.host())
              .config(s3a + "endpoint.region", "us-east-1")
              .config(s3a + "path.style.access", true)
              .config(s3a + "connection.ssl.enabled", false)
              .config(
                  s3a + "aws.credentials.provider",
                  "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider")
              .config(s3a + "access.key", AwsSettings.KEY_ID)
              .config(s3a + "secret.key", AwsSettings.SECRET)
              .getOrCreate();
      spark.sparkContext().setLogLevel("WARN");
      inputs = Files.createDirectory(folder.resolve("inputs"));
      Tools.python(script("make.py"), inputs);
      seaweed.awaitStart();
      ((org.apache.hadoop.fs.s3a.S3AFileSystem) s3())
          .getS3AInternals()
          .getAmazonS3Client("to make the bucket")
          .createBucket(create -> create.bucket("data"));
    }

    @Override
    public void close() {
      try (Seaweed _ = seaweed;
          AwsSettings _ = settings) {
        spark.stop();
      }
      org.apache.hadoop.fs.FileUtil.fullyDelete(folder.toFile());
    }
  }
}
