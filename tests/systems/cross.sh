# Sourced by the scripts that build for another system on Debian or Ubuntu. It installs into target/cross.
# shellcheck shell=bash
cross=$PWD/target/cross
mkdir -p "$cross"

# Each argument is COMMAND:PACKAGE.
need() {
  local pair missing=() sudo=
  for pair; do command -v "${pair%:*}" >/dev/null || missing+=("${pair#*:}"); done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Runs a command that starts cargo for the target $1. If the toolchain lacks that target's standard library,
# it is built from conda-forge's copy of its source.
with_std_for() {
  if [ -d "$(rustc --print sysroot)/lib/rustlib/$1" ]; then
    "${@:2}"
    return
  fi
  local version source
  version=$(rustc --version | cut -d ' ' -f 2)
  source=$cross/rust-$version
  [ -d "$source" ] || micromamba create -qy -p "$source" -c conda-forge --no-deps "rust-src=$version"
  RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,panic_unwind \
    __CARGO_TESTS_ONLY_SRC_ROOT=$source/lib/rustlib/src/rust/library "${@:2}"
}

# Sets up Wine, with GCC 5 where MSYS2 installs it. That is the one compiler for Windows on conda-forge.
use_wine() {
  need wine:wine x86_64-w64-mingw32-gcc-posix:g++-mingw-w64-x86-64-posix
  export WINEPREFIX=$cross/wine WINEDEBUG=-all LC_ALL=C.UTF-8
  [ -d "$WINEPREFIX/drive_c/msys64" ] || install_in_wine
  # Wine's services would otherwise start with a test's command, and keep its pipes open.
  wineserver --persistent=600 || true
  wine cmd /c exit </dev/null >/dev/null 2>&1
}

install_in_wine() {
  wineboot --init 2>/dev/null
  wine reg add 'HKLM\Software\Microsoft\Windows NT\CurrentVersion\AeDebug' /v Debugger /d '' /f >/dev/null
  x86_64-w64-mingw32-gcc -shared tests/systems/prng.c -ladvapi32 \
    -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
  [ -d "$cross/gcc" ] ||
    CONDA_OVERRIDE_WIN=10 micromamba create -qy -p "$cross/gcc" -c conda-forge --platform win-64 m2w64-gcc
  wineserver --wait
  mkdir "$WINEPREFIX/drive_c/msys64"
  ln -s "$cross/gcc/Library/mingw-w64" "$WINEPREFIX/drive_c/msys64/mingw64"
}

# Writes $cross/$1/duipai, which the tests then start in place of their own binary. The rest is its command.
stand_in_for_binary() {
  export DUIPAI_TEST_BINARIES=$cross/$1
  mkdir -p "$DUIPAI_TEST_BINARIES"
  printf '#!/bin/bash\nDUIPAI_CACHE=%q exec %s "$@"\n' "$DUIPAI_TEST_BINARIES/cache" "$(printf '%q ' "${@:2}")" \
    >"$DUIPAI_TEST_BINARIES/duipai"
  chmod +x "$DUIPAI_TEST_BINARIES/duipai"
}
