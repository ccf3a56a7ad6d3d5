package io.hyperslab.tests.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.hyperslab.source.Location;
import io.hyperslab.tests.support.AwsSettings;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The faults of {@link HttpFaultTest} through the AWS SDK, and some of S3's own. */
class S3FaultTest extends HttpFaultTest {
  private AwsSettings settings;

  @Override
  URI put(byte[] bytes) {
    settings = new AwsSettings(server.host());
    server.put("bucket/a.nc", bytes);
    return URI.create("s3://bucket/a.nc");
  }

  @AfterEach
  void forgetSettings() {
    settings.close();
  }

  private static void reply(WebServer.Answer answer, int status, String xml) throws IOException {
    byte[] body = xml.getBytes(StandardCharsets.UTF_8);
    answer.exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
    answer.headers.clear();
    answer.exchange.sendResponseHeaders(status, body.length);
    answer.exchange.getResponseBody().write(body);
    answer.isSent = true;
  }

  @Test
  void requestsAreSignedUnlessAnonymous() throws IOException {
    read(retrying(0));
    assertThat(server.requests).allMatch(request -> request.contains(AwsSettings.KEY_ID));
    server.requests.clear();
    read(retrying(0).anonymous());
    assertThat(server.requests).isNotEmpty().noneMatch(each -> each.contains("Authorization"));
  }

  @Test
  void aRefusalKeepsItsCodeAndLosesWhatItQuotes() {
    server.fault =
        answer ->
            reply(
                answer,
                403,
                "<Error><Code>SignatureDoesNotMatch</Code><Message>%s</Message></Error>"
                    .formatted(answer.exchange.getRequestHeaders().getFirst("Authorization")));
    assertThat(Samples.logged(catchThrowable(() -> read(retrying(0)))))
        .contains("s3://bucket/a.nc", "403 (SignatureDoesNotMatch)")
        .doesNotContain("hush", "Signature=");
  }

  @Test
  void aRedirectIsNotFollowed() throws IOException {
    try (var other = new WebServer()) {
      server.fault =
          answer -> {
            answer.refuse(307);
            answer.headers.set("Location", other.put("bucket/a.nc", sample).toString());
          };
      assertThatThrownBy(() -> read(retrying(0))).hasMessageContaining("status 307");
      assertThat(other.requests).isEmpty();
    }
  }

  @Test
  void anUploadThatFailsRemovesItsParts(@TempDir Path folder) throws IOException {
    Path large = folder.resolve("large");
    try (var file = new RandomAccessFile(large.toFile(), "rw")) {
      file.setLength((16 << 20) + 1);
    }
    server.fault =
        answer -> {
          boolean isPart = answer.exchange.getRequestMethod().equals("PUT");
          reply(
              answer,
              isPart ? 500 : 200,
              isPart
                  ? "<Error><Code>InternalError</Code></Error>"
                  : "<InitiateMultipartUploadResult><UploadId>u1</UploadId></InitiateMultipartUploadResult>");
        };
    assertThatThrownBy(() -> Location.of(address).upload(large, true, retrying(0)))
        .hasMessage("s3://bucket/a.nc: the server answers with status 500 (InternalError)");
    assertThat(server.requests)
        .anyMatch(request -> request.startsWith("DELETE /bucket/a.nc?uploadId=u1"))
        .noneMatch(request -> request.startsWith("POST /bucket/a.nc?uploadId"));
  }
}
