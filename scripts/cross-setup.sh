#!/usr/bin/env bash
# Installs what building and testing for Windows and Arm need, on Debian or Ubuntu for x86-64.
set -euo pipefail

missing=()
for need in wine:wine wine:wine64 x86_64-w64-mingw32-gcc:gcc-mingw-w64-x86-64-win32 zip \
  qemu-aarch64:qemu-user aarch64-linux-gnu-gcc:gcc-aarch64-linux-gnu \
  aarch64-linux-gnu-gcc:libc6-dev-arm64-cross; do
  command -v "${need%:*}" >/dev/null || missing+=("${need#*:}")
done
if ((${#missing[@]})); then
  sudo=$( ((EUID == 0)) || echo sudo)
  $sudo apt-get update -qq
  $sudo apt-get install -y -qq --no-install-recommends "${missing[@]}"
fi

# Builds a target's standard library from the source that conda-forge has, and installs it.
build_library() {
  local target=$1 work sysroot
  work=$(mktemp -d) sysroot=$(rustc --print sysroot)
  micromamba create -qy -p "$work/source" -c conda-forge --no-deps \
    "rust-src=$(rustc --version | cut -d' ' -f2)" || return
  cargo new -q --lib --vcs none "$work/empty" || return
  (cd "$work/empty" && __CARGO_TESTS_ONLY_SRC_ROOT=$work/source/lib/rustlib/src/rust/library \
    RUSTC_BOOTSTRAP=1 CARGO_TARGET_DIR=target cargo build -q --release \
    -Zbuild-std=std,test --target "$target") || return
  local built=$work/empty/target/$target/release/deps
  rm "$built"/libempty-*
  install -Dm644 -t "$sysroot/lib/rustlib/$target/lib" "$built"/*.{rlib,rmeta} || return
  rm -rf "$work"
}

for target in x86_64-pc-windows-gnu aarch64-unknown-linux-gnu; do
  compgen -G "$(rustc --print target-libdir --target "$target")/libstd-*" >/dev/null ||
    rustup target add "$target" || build_library "$target" || {
    echo "There is no standard library for $target: rustup could not fetch it, and it could not" \
      "be built from conda-forge's rust-src with micromamba." >&2
    exit 1
  }
done
