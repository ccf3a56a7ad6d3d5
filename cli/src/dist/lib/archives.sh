# shellcheck shell=bash disable=SC2154
# Sourced with $lib set: finds a JDK, and names the folder of the class-data archives made for it.
# shellcheck source=../lib/find-jdk.sh
source "$lib/find-jdk.sh"
read -r checksum _ < <(cksum <"$JAVA_HOME/release")
archives=${lib%/lib}/cache/$checksum

archives_are_fresh() {
  local jar
  for jar in "$lib"/*.jar; do
    [[ $archives/made -nt $jar ]] || return 1
  done
}
