package io.hyperslab.aeron.launch;

import static java.lang.invoke.MethodHandles.lookup;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodType;
import java.util.Map;
import org.agrona.UnsafeApi;

/**
 * Loads the Vector API into a running JVM. With {@code --add-modules} for an incubator module, a
 * JVM cannot use the linked classes of its ahead-of-time cache.
 */
public final class VectorModule {
  static final String NAME = "jdk.incubator.vector";

  /** The option that gives a JVM the module from its start. */
  static final String AT_START = "--add-modules=" + NAME;

  /** The option that lets {@link #load} add it later. */
  static final String LATER = "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED";

  private VectorModule() {}

  /** Adds the module if this JVM lacks it and allows that. Call it before starting threads. */
  public static void load() {
    Module base = Object.class.getModule();
    Module own = VectorModule.class.getModule();
    if (ModuleLayer.boot().findModule(NAME).isPresent()
        || !base.isExported("jdk.internal.module", own)) {
      return;
    }
    // Reflection would parse the JDK's annotations, which takes far longer than all of this.
    try {
      // The way in which the JVM itself adds java.instrument for an agent that attaches.
      Class<?> modules = Class.forName("jdk.internal.module.Modules");
      MethodType type = methodType(Module.class, String.class);
      Module module = (Module) lookup().findStatic(modules, "loadModule", type).invokeExact(NAME);
      // Programs and libraries ask the boot layer for the module, and would miss it in a child.
      modulesOfBootLayer().put(NAME, module);
    } catch (Throwable e) {
      throw new LinkageError("this JVM cannot load " + NAME + "; start it with " + AT_START, e);
    }
  }

  @SuppressWarnings("unchecked")
  private static Map<String, Module> modulesOfBootLayer() {
    long offset = UnsafeApi.objectFieldOffset(ModuleLayer.class, "nameToModule");
    return (Map<String, Module>) UnsafeApi.getReference(ModuleLayer.boot(), offset);
  }
}
