#!/usr/bin/env bash
# Builds the archives of a release, and their checksums, into target/dist or the given folder.
# It needs what scripts/cross-setup.sh installs.
set -euo pipefail
dist=$(realpath -m "${1:-$(dirname "$0")/../target/dist}")
cd "$(dirname "$0")/.."

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=${CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER:-aarch64-linux-gnu-gcc}
export CARGO_PROFILE_RELEASE_STRIP=true
version=$(cargo pkgid negaply | sed 's/.*[#@]//')
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$dist"
archives=()

# Makes the folder that an archive unpacks to, from its name and its programs.
gather() {
  mkdir "$stage/$1"
  cp -r "${@:2}" README.md LICENSE protocol.md docs "$stage/$1"
}

for cpu in x86_64 aarch64; do
  name=negaply-$version-linux-$cpu target=$cpu-unknown-linux-gnu
  # With the C library linked in, the program runs on any distribution.
  cargo rustc --locked --release --bin negaply --target "$target" -- -C target-feature=+crt-static
  gather "$name" "target/$target/release/negaply"
  tar -C "$stage" --owner 0 --group 0 -czf "$dist/$name.tar.gz" "$name"
  archives+=("$name.tar.gz")
done

name=negaply-$version-windows-x86_64 target=x86_64-pc-windows-gnu
cargo build --locked --release --workspace --target "$target"
gather "$name" "target/$target/release/"{negaply.exe,negaply_checkerboard.dll}
# The DLL plays the game that its name has.
for game in italian russian; do
  cp "$stage/$name/"negaply_{checkerboard,"$game"}.dll
done
rm -f "$dist/$name.zip"
(cd "$stage" && zip -qr "$dist/$name.zip" "$name")
archives+=("$name.zip")

(cd "$dist" && sha256sum "${archives[@]}" | tee SHA256SUMS)
