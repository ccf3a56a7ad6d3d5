# shellcheck shell=bash disable=SC2154
# Sourced with $lib set: finds a JDK, and names the folder of the ahead-of-time caches made for it.
# shellcheck source=../lib/find-jdk.sh
source "$lib/find-jdk.sh"

# A build gives every jar the same time, so only their contents tell whether a cache fits them.
contents=$(cksum "$JAVA_HOME/release" "$lib"/*.jar "$lib/jvm.options")
caches=${lib%/lib}/cache
[[ -w ${lib%/lib} || -e $caches/${contents%% *}/made ]] ||
  caches=${XDG_CACHE_HOME:-${HOME:-}/.cache}/hyperslab/start$lib
caches+=/${contents%% *}
# shellcheck disable=SC2034
class_path="$caches/picocli.jar:$lib/*"

caches_are_fresh() {
  [[ -r $caches/made && $(<"$caches/made") == "$contents" ]]
}
