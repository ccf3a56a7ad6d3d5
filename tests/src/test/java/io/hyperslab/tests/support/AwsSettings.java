package io.hyperslab.tests.support;

import java.util.HashMap;
import java.util.Map;

/** Points the AWS SDK at one server on loopback, and at nothing else, until it is closed. */
public final class AwsSettings implements AutoCloseable {
  public static final String KEY_ID = "hushkeyid";
  public static final String SECRET = "hushsecret";

  private final Map<String, String> properties = new HashMap<>();
  private final String endpoint;

  public AwsSettings(String host) {
    endpoint = "http://" + host;
    properties.put("aws.accessKeyId", KEY_ID);
    properties.put("aws.secretAccessKey", SECRET);
    properties.put("aws.region", "us-east-1");
    properties.put("aws.endpointUrlS3", endpoint);
    properties.put("aws.disableEc2Metadata", "true");
    properties.put("aws.configFile", "/dev/null");
    properties.put("aws.sharedCredentialsFile", "/dev/null");
    properties.forEach(System::setProperty);
  }

  /** Gives a program the same settings, as a user's shell would. */
  public ProcessBuilder applyTo(ProcessBuilder program) {
    Map<String, String> environment = program.environment();
    environment.keySet().removeIf(name -> name.startsWith("AWS_"));
    environment.put("AWS_ACCESS_KEY_ID", KEY_ID);
    environment.put("AWS_SECRET_ACCESS_KEY", SECRET);
    environment.put("AWS_REGION", "us-east-1");
    environment.put("AWS_ENDPOINT_URL", endpoint);
    environment.put("AWS_EC2_METADATA_DISABLED", "true");
    environment.put("AWS_CONFIG_FILE", "/dev/null");
    environment.put("AWS_SHARED_CREDENTIALS_FILE", "/dev/null");
    return program;
  }

  @Override
  public void close() {
    properties.keySet().forEach(System::clearProperty);
  }
}
