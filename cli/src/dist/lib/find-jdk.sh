# shellcheck shell=bash
# Sourced: points JAVA_HOME at a JDK 25 or later, or says how to get one and exits.
find_jdk() {
  local home key value on_path
  on_path=$(command -v java) && on_path=$(readlink -f "$on_path")
  for home in "${JAVA_HOME:-}" "${on_path%/bin/java}" /usr/lib/jvm/* /usr/java/* /opt/java/* \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home; do
    [[ -r $home/release && -x $home/bin/javac ]] || continue
    while IFS='="' read -r key _ value; do
      if [[ $key == JAVA_VERSION && ${value%%[!0-9]*} -ge 25 ]]; then
        export JAVA_HOME=$home
        return
      fi
    done <"$home/release"
  done
  echo "hyperslab: no JDK 25 was found. Install one (https://adoptium.net, or" \
    "'micromamba install -c conda-forge openjdk=25') and set JAVA_HOME to it." >&2
  exit 1
}
find_jdk
