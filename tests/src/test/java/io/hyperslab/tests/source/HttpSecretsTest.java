package io.hyperslab.tests.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.source.Location;
import io.hyperslab.source.RemoteOptions;
import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.Jvm;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where headers, passwords and signed queries may go. Every secret here holds "hush". */
class HttpSecretsTest {
  private static final RemoteOptions TOKEN_HEADER =
      RemoteOptions.defaults().withRetries(0).withHeader("X-Token", "hush1");
  private static final FileOptions WITH_TOKEN = FileOptions.defaults().withRemote(TOKEN_HEADER);

  @TempDir Path folder;
  private WebServer server;
  private byte[] sample;
  private URI signed;

  @BeforeEach
  void start() throws IOException {
    server = new WebServer();
    sample = Samples.bytes(folder, Cdf.V5, 1);
    server.put("a.nc", sample);
    signed = URI.create("http://ann:hush2@" + server.host() + "/a.nc?sig=hush3#hush4");
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private int[] read() throws IOException {
    try (var file = ArrayFile.open(signed, WITH_TOKEN)) {
      assertThat(file + " " + file.location() + WITH_TOKEN + TOKEN_HEADER).doesNotContain("hush");
      return file.readInts(file.variable("packed"));
    }
  }

  private static void redirect(WebServer.Answer answer, Object to) {
    answer.refuse(302);
    answer.headers.set("Location", to.toString());
  }

  @Test
  void theyReachTheirOwnHostAcrossARedirect() throws IOException {
    server.put("moved.nc", sample);
    server.fault =
        answer -> {
          if (answer.exchange.getRequestURI().getPath().equals("/a.nc")) {
            redirect(answer, "moved.nc");
          }
        };
    assertThat(read()).isEqualTo(Samples.values(1));
    assertThat(server.requests.getFirst()).contains("?sig=hush3");
    assertThat(server.requests)
        .hasSizeGreaterThan(2)
        .allMatch(each -> each.contains("hush1") && each.contains("Basic YW5uOmh1c2gy"));
  }

  @Test
  void noneFollowsARedirectElsewhereAndAnExpiredOneIsRenewed() throws IOException {
    try (var other = new WebServer()) {
      URI there = other.put("b.nc", sample);
      var issued = new AtomicInteger();
      server.fault = answer -> redirect(answer, there + "?lease=" + issued.incrementAndGet());
      other.fault =
          answer -> {
            if (answer.number > 1 && answer.exchange.getRequestURI().getQuery().equals("lease=1")) {
              answer.refuse(403);
            }
          };
      assertThat(read()).isEqualTo(Samples.values(1));
      assertThat(issued.get()).isGreaterThan(1);
      assertThat(other.requests)
          .isNotEmpty()
          .noneMatch(each -> each.contains("hush") || each.contains("Authorization"));
    }
  }

  @Test
  void noFailureShowsOne() {
    for (WebServer.Fault fault :
        List.<WebServer.Fault>of(
            answer -> answer.refuse(401),
            answer -> answer.refuse(404),
            answer -> answer.refuse(503),
            answer -> answer.missingBytes = 1,
            answer -> answer.headers.set("Content-Range", "hush5"),
            answer -> answer.file[0]++,
            answer -> redirect(answer, "/a.nc?sig=hush6"),
            answer -> redirect(answer, "/a.nc?sig=|hush7"),
            answer -> redirect(answer, "file:///hush8"))) {
      server.fault = fault;
      assertThat(Samples.logged(catchThrowable(this::read)))
          .contains("http://" + server.host() + "/a.nc")
          .doesNotContain("hush");
    }
  }

  @Test
  void noRefusalOfAnAddressOrHeaderShowsOne() {
    for (String text :
        List.of(
            "http://127.0.0.1/a.nc?sig=|hush",
            "http://ann:hush/more@127.0.0.1/a.nc",
            "s3://id:hush@bucket/a.nc",
            "s3://id:hush/more@bucket/a.nc")) {
      Throwable refusal = catchThrowable(() -> Location.parse(text));
      assertThat(refusal).isInstanceOf(IllegalArgumentException.class);
      assertThat(Samples.logged(refusal)).doesNotContain("hush");
    }
    assertThatThrownBy(() -> RemoteOptions.defaults().withHeader("X-Token", "hush\r\nHost: a"))
        .hasMessageContaining("X-Token")
        .hasMessageNotContaining("hush");
  }

  @Test
  void theCommandSendsThemAndPrintsNone() throws IOException {
    String missing = "http://" + server.host() + "/no.nc?sig=hush";
    Tools.Result result = Cli.run("digest", "--header", "X-Token: hush1", missing, signed);
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out()).contains("\thttp://" + server.host() + "/a.nc\t/packed\n");
    assertThat(result.err()).contains("/no.nc: no such file");
    assertThat(server.requests).allMatch(each -> each.contains("hush1"));
    Tools.Result misuse = Cli.run("dump", signed, signed);
    assertThat(misuse.status()).isEqualTo(2);
    assertThat(result.out() + result.err() + misuse.err()).doesNotContain("hush");
  }

  @Test
  void aMisspeltOptionDoesNotShowItsHeader() throws IOException {
    Tools.Result misuse = Cli.run("ls", "a.nc", "--headers", "X-Token: hush", "--heder=A: b hush");
    assertThat(misuse.status()).isEqualTo(2);
    assertThat(misuse.err()).contains("--headers", "X-Token").doesNotContain("hush");
  }

  @Test
  void anArchiveByARelativeNameIsToldTheForm() {
    assertThatThrownBy(() -> Location.parse("jar:file:run.zip!/a.nc"))
        .hasMessageContaining("jar:file:/ARCHIVE!/NAME");
  }

  @Test
  void httpsNeedsTrustAndNeverStepsDown() throws IOException, GeneralSecurityException {
    Path keys = folder.resolve("keys.p12");
    Tools.run(
            Jvm.JAVA.resolveSibling("keytool"),
            List.of("-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1".split(" ")),
            List.of("-storepass", "secret", "-keystore", keys))
        .ok();
    var managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    char[] password = "secret".toCharArray();
    managers.init(KeyStore.getInstance(keys.toFile(), password), password);
    var context = SSLContext.getInstance("TLS");
    context.init(managers.getKeyManagers(), null, null);
    HttpsServer https = HttpsServer.create();
    https.setHttpsConfigurator(new HttpsConfigurator(context));
    try (var secure = new WebServer(https)) {
      secure.put("a.nc", sample);
      String root = "https://" + secure.host();
      assertThatThrownBy(() -> ArrayFile.open(URI.create(root + "/a.nc")))
          .hasMessageContaining("certificate is not trusted");
      secure.fault =
          answer -> {
            if (answer.status == 404) {
              redirect(answer, "http://" + server.host() + "/a.nc");
            }
          };
      Tools.Result result =
          Jvm.run(
              List.of(
                  "-Djavax.net.ssl.trustStore=" + keys,
                  "-Djavax.net.ssl.trustStorePassword=secret"),
              "io.hyperslab.cli.Main",
              "digest",
              root + "/a.nc",
              root + "/down.nc");
      assertThat(result.out())
          .contains(Samples.digests(() -> ArrayFile.open(sample)).get("/packed"));
      assertThat(result.err()).contains("redirects from HTTPS to plain HTTP");
      assertThat(server.requests).isEmpty();
    }
  }
}
