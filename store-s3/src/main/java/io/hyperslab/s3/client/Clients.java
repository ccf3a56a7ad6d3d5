package io.hyperslab.s3.client;

import io.hyperslab.HyperslabException;
import io.hyperslab.source.Location;
import io.hyperslab.source.RemoteOptions;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** The clients that the SDK's usual settings give. Files share them, and so their connections. */
final class Clients {
  private static final int MOST_CONNECTIONS = 1024;
  private static final Map<Settings, S3Client> MADE = new ConcurrentHashMap<>();

  /** All that decides a client and can change while the JVM runs. */
  private record Settings(boolean isAnonymous, Duration timeout, Map<String, String> properties) {}

  private Clients() {}

  static S3Client of(Location name, RemoteOptions options) throws HyperslabException {
    var properties = new TreeMap<String, String>();
    for (String key : System.getProperties().stringPropertyNames()) {
      if (key.startsWith("aws.")) {
        properties.put(key, System.getProperty(key, ""));
      }
    }
    try {
      return MADE.computeIfAbsent(
          new Settings(options.isAnonymous(), options.timeout(), properties), Clients::make);
    } catch (SdkException | IllegalArgumentException | IllegalStateException e) {
      throw new HyperslabException(name + ": the AWS settings are not valid: " + e.getMessage(), e);
    }
  }

  /** A server of one's own has no DNS name for each bucket, and no other regions. */
  private static S3Client make(Settings settings) {
    boolean isAws;
    try (S3Client plain = builder(settings).build()) {
      isAws = plain.serviceClientConfiguration().endpointOverride().isEmpty();
    }
    return builder(settings).forcePathStyle(!isAws).crossRegionAccessEnabled(isAws).build();
  }

  private static S3ClientBuilder builder(Settings settings) {
    var regions =
        new AwsRegionProviderChain(
            new SystemSettingsRegionProvider(),
            new AwsProfileRegionProvider(),
            () -> Region.US_EAST_1);
    S3ClientBuilder builder =
        S3Client.builder()
            .region(regions.getRegion())
            .overrideConfiguration(own -> own.retryStrategy(AwsRetryStrategy.doNotRetry()))
            .httpClientBuilder(
                Apache5HttpClient.builder()
                    .maxConnections(MOST_CONNECTIONS)
                    .connectionAcquisitionTimeout(settings.timeout)
                    .connectionTimeout(settings.timeout)
                    .socketTimeout(settings.timeout));
    return settings.isAnonymous
        ? builder.credentialsProvider(AnonymousCredentialsProvider.create())
        : builder;
  }
}
