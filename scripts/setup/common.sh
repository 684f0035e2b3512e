# shellcheck shell=bash
# Shared by the set-up scripts. Source it.

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

die() {
  say "error: $*"
  exit 1
}

# Usage: llvm_dir_of BUILD_FOLDER
llvm_dir_of() {
  [[ ! -f $1/CMakeCache.txt ]] || sed -n 's/^LLVM_DIR:[A-Z]*=//p' "$1/CMakeCache.txt"
}

# Usage: llvm_of BUILD_FOLDER
# Prints the major version of its LLVM, which for a new folder is 22.
llvm_of() {
  if grep -qs 'PACKAGE_VERSION "19\.' "$(llvm_dir_of "$1")/LLVMConfigVersion.cmake"; then
    echo 19
  else
    echo 22
  fi
}

# Usage: folder_for LLVM
# Prints the build folder for that version. build/ may have been made for 19.
folder_for() {
  if [[ $1 == 22 && $(llvm_of build) == 22 ]]; then echo build; else echo "build-$1"; fi
}

# Prints the folder that keeps downloads, which is outside the checkout.
cache_dir() {
  local dir=${OMPTARGET_ASAN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/omptarget-asan}
  mkdir -p "$dir" || die "cannot create $dir; set OMPTARGET_ASAN_CACHE"
  printf '%s\n' "$dir"
}

# Usage: from_conda_forge NAME FOLDER PACKAGE...
# Prints the path of NAME in the cache. If it is missing, downloads the packages
# without what they depend on, and keeps FOLDER of their prefix.
from_conda_forge() {
  local cache prefix conda work
  cache=$(cache_dir)
  prefix=$cache/$1
  if [[ ! -d $prefix ]]; then
    conda=$(command -v micromamba || command -v mamba || command -v conda) ||
      die "micromamba is missing, and is needed to download $1.
Install it (https://mamba.readthedocs.io) and run this again.
Or, if you have ROCm 6, set ROCM_PATH to its folder."
    work=$(mktemp -d "$cache/download.XXXXXX")
    # shellcheck disable=SC2064 # The variable is gone by then.
    trap "rm -rf ${work@Q}" EXIT
    say "downloading $1"
    "$conda" create --quiet --yes --no-deps --prefix "$work/env" \
      --override-channels --channel conda-forge "${@:3}" >&2 ||
      die "cannot download $1 from conda-forge. Check the network."
    cp -a "$work/env/$2" "$work/kept"
    mv -T "$work/kept" "$prefix" || [[ -d $prefix ]]
  fi
  printf '%s\n' "$prefix"
}
