/** Reading from and uploading to S3, on the AWS SDK. */
@SuppressWarnings("requires-transitive-automatic") // The SDK has no module descriptors.
module io.hyperslab.s3 {
  requires transitive io.hyperslab.engine;
  requires transitive software.amazon.awssdk.services.s3;
  requires software.amazon.awssdk.auth;
  requires software.amazon.awssdk.awscore;
  requires software.amazon.awssdk.core;
  requires software.amazon.awssdk.http;
  requires software.amazon.awssdk.http.apache5;
  requires software.amazon.awssdk.regions;
  requires software.amazon.awssdk.utils;
  requires static transitive org.jspecify;

  exports io.hyperslab.s3;

  provides io.hyperslab.source.SourceProvider with
      io.hyperslab.s3.client.S3Provider;
}
