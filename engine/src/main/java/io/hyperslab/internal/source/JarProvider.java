package io.hyperslab.internal.source;

import io.hyperslab.HyperslabException;
import io.hyperslab.source.ByteSource;
import io.hyperslab.source.Location;
import io.hyperslab.source.RemoteOptions;
import io.hyperslab.source.SourceProvider;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Opens {@code jar:file:/ARCHIVE!/NAME}, as a class loader names a resource, through a copy. */
public final class JarProvider implements SourceProvider {
  /** Called by {@link java.util.ServiceLoader}. */
  public JarProvider() {}

  @Override
  public String scheme() {
    return "jar";
  }

  @Override
  public ByteSource open(URI address, RemoteOptions options) throws IOException {
    String name = Location.of(address).toString();
    String[] parts = address.getRawSchemeSpecificPart().split("!/", 2);
    try (var archive = new ZipFile(Path.of(URI.create(parts[0])).toFile())) {
      ZipEntry entry = archive.getEntry(URI.create("jar:///" + parts[1]).getPath().substring(1));
      if (entry == null || entry.isDirectory()) {
        throw new NoSuchFileException(name, null, "no such file in the archive");
      }
      var copy = new TemporaryCopy(name);
      try (InputStream in = archive.getInputStream(entry)) {
        copy(new CheckedInputStream(in, new CRC32()), entry, copy);
        return copy;
      } catch (IOException | RuntimeException e) {
        copy.close();
        throw e;
      }
    } catch (ZipException | EOFException e) {
      throw new HyperslabException(name + ": the archive is damaged: " + e.getMessage(), e);
    }
  }

  private static void copy(CheckedInputStream in, ZipEntry entry, TemporaryCopy copy)
      throws IOException {
    byte[] block = new byte[64 << 10];
    for (int count; copy.sizeBytes() <= entry.getSize() && (count = in.read(block)) >= 0; ) {
      copy.append(ByteBuffer.wrap(block, 0, count));
    }
    if (copy.sizeBytes() != entry.getSize() || in.getChecksum().getValue() != entry.getCrc()) {
      throw new ZipException("the entry does not match its size and checksum");
    }
  }
}
