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

# Installs packages of conda-forge in $cross/$1, unless that is there.
from_conda() {
  [ -d "$cross/$1" ] || micromamba create -qy -p "$cross/$1" -c conda-forge "${@:2}"
}

# Runs a command that starts cargo for the target $1. If the toolchain lacks that target's standard library,
# it is built from conda-forge's copy of its source.
with_std_for() {
  if [ -d "$(rustc --print sysroot)/lib/rustlib/$1" ]; then
    "${@:2}"
    return
  fi
  local version
  version=$(rustc --version | cut -d ' ' -f 2)
  from_conda "rust-$version" --no-deps "rust-src=$version"
  RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,panic_unwind \
    __CARGO_TESTS_ONLY_SRC_ROOT=$cross/rust-$version/lib/rustlib/src/rust/library "${@:2}"
}

# Sets up Wine, with Python, and with GCC 5 where MSYS2 installs it. That is the one compiler for Windows on
# conda-forge. PowerShell is the one for Linux, which reads a command in the same way.
use_wine() {
  need wine:wine x86_64-w64-mingw32-gcc-posix:g++-mingw-w64-x86-64-posix locale-gen:locales
  CONDA_OVERRIDE_WIN=10 from_conda gcc --platform win-64 m2w64-gcc
  CONDA_OVERRIDE_WIN=10 from_conda python --platform win-64 python=3.11
  from_conda powershell powershell
  export WINEPREFIX=$cross/wine WINEDEBUG=-all WINEPATH=Z:$cross/python PATH=$PATH:$cross/powershell/bin
  # Wine takes its code page from the locale.
  export LC_ALL=C.UTF-8 LOCPATH=$cross/locales:/usr/lib/locale
  mkdir -p "$cross/locales"
  [ -d "$cross/locales/zh_CN.UTF-8" ] || localedef -i zh_CN -f UTF-8 "$cross/locales/zh_CN.UTF-8"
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
  wineserver --wait
  mkdir "$WINEPREFIX/drive_c/msys64"
  ln -s "$cross/gcc/Library/mingw-w64" "$WINEPREFIX/drive_c/msys64/mingw64"
}

# Runs a command without address randomization. Debian's Wine has no preloader to reserve the page that Windows
# keeps at 0x7ffe0000. If the kernel happens to put the heap there, Wine exits with 1 before the program starts.
with_fixed_addresses() {
  if setarch --addr-no-randomize true; then
    setarch --addr-no-randomize "$@"
  else
    echo "warning: addresses stay random here, so a test may fail with the exit code 1 and no output" >&2
    "$@"
  fi
}

# Writes $cross/$1/duipai, which the tests then start in place of their own binary. The rest is its command.
stand_in_for_binary() {
  export DUIPAI_TEST_BINARIES=$cross/$1
  mkdir -p "$DUIPAI_TEST_BINARIES"
  printf '#!/bin/bash\nDUIPAI_CACHE=%q exec %s "$@"\n' "$DUIPAI_TEST_BINARIES/cache" "$(printf '%q ' "${@:2}")" \
    >"$DUIPAI_TEST_BINARIES/duipai"
  chmod +x "$DUIPAI_TEST_BINARIES/duipai"
}
