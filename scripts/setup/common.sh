# shellcheck shell=bash
# Shared by the set-up scripts. Source it.

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

die() {
  say "error: $*"
  exit 1
}

# Prints the folder that keeps downloads, which is outside the checkout.
cache_dir() {
  local dir=${OMPTARGET_ASAN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/omptarget-asan}
  mkdir -p "$dir" || die "cannot create $dir; set OMPTARGET_ASAN_CACHE"
  printf '%s\n' "$dir"
}
