package io.hyperslab.aeron.launch;

import io.hyperslab.HyperslabException;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A program's entry, by the rules of the {@code java} command: instance methods count too. */
record MainMethod(Class<?> type, Method method) {
  /** Finds it in the first of these classes, joined by commas, that has one. */
  static MainMethod in(String classNames) throws IOException {
    for (String name : classNames.split(",", -1)) {
      Class<?> type;
      try {
        type = Class.forName(name, false, ClassLoader.getSystemClassLoader());
      } catch (ClassNotFoundException e) {
        throw new HyperslabException("the class " + name + " is not on the class path", e);
      }
      Optional<Method> found = mainOf(type, String[].class).or(() -> mainOf(type));
      if (found.isPresent()) {
        found.get().setAccessible(true);
        return new MainMethod(type, found.get());
      }
    }
    throw new HyperslabException("the class " + classNames + " has no main method");
  }

  /** Runs the program, on an instance and with arguments of its own. */
  void invoke(String[] args) throws ReflectiveOperationException {
    Object instance = null;
    if (!Modifier.isStatic(method.getModifiers())) {
      Constructor<?> constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      instance = constructor.newInstance();
    }
    method.invoke(
        instance, method.getParameterCount() == 0 ? new Object[0] : new Object[] {args.clone()});
  }

  private static Optional<Method> mainOf(Class<?> type, Class<?>... parameters) {
    List<Method> methods = new ArrayList<>();
    for (Class<?> each = type; each != null; each = each.getSuperclass()) {
      methods.addAll(Arrays.asList(each.getDeclaredMethods()));
    }
    methods.addAll(Arrays.asList(type.getMethods()));
    for (Method method : methods) {
      if (method.getName().equals("main")
          && Arrays.equals(method.getParameterTypes(), parameters)
          && !Modifier.isPrivate(method.getModifiers())) {
        return Optional.of(method);
      }
    }
    return Optional.empty();
  }
}
