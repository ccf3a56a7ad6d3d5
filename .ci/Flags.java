// Prints a line for each command, flag, choice and number of words that the command on the class
// path accepts. .ci/compatibility requires a release's lines of every later one.

import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

void main() throws ClassNotFoundException {
  describe(new CommandLine(Class.forName("io.hyperslab.cli.Main")).getCommandSpec());
}

void describe(CommandSpec command) {
  String name = command.qualifiedName();
  for (var option : command.options()) {
    for (String flag : option.names()) {
      describe(name + " " + flag, option);
    }
  }
  long fewest = 0;
  long most = 0;
  for (var parameter : command.positionalParameters()) {
    fewest += parameter.arity().min();
    most += parameter.isMultiValue() ? Integer.MAX_VALUE : 1;
  }
  counts(name, fewest, most);
  command.subcommands().values().forEach(each -> describe(each.getCommandSpec()));
}

void describe(String name, ArgSpec option) {
  counts(name, option.arity().min(), option.arity().max());
  if (!option.required()) {
    IO.println(name + " may be left out");
  }
  if (option.isMultiValue()) {
    IO.println(name + " may be repeated");
  }
  if (option.completionCandidates() != null) {
    option.completionCandidates().forEach(choice -> IO.println(name + " takes " + choice));
  }
}

void counts(String name, long fewest, long most) {
  for (long count = fewest; count <= Math.min(most, 4); count++) {
    IO.println(name + " takes " + count + " words");
  }
}
