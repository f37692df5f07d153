#!/usr/bin/env bash
# Fuzzes the parsers with libFuzzer. It needs cargo-fuzz and a C++ compiler.
set -euo pipefail

all=(native hub nboard xboard edax cassio dxp positions games weights tables texts)
if [[ ! ${1:-} =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 SECONDS [TARGET...]; the targets are ${all[*]}" >&2
  exit 2
fi
seconds=$1
shift
(($#)) || set -- "${all[@]}"

root=$(cd "$(dirname "$0")/.." && pwd)
work=$root/fuzz/target
(cd "$root" && cargo fuzz build --sanitizer none --debug-assertions --codegen-units 4)
program=$(echo "$work"/*/release/parsers)

# Each example of the manual is a seed, as are the stored files and those that no release writes.
mkdir -p "$work/examples"
awk -v folder="$work/examples" '/^```/ { example++ } sub(/^> /, "") { print > (folder "/" example) }' \
  "$root/protocol.md"

for target; do
  mkdir -p "$work/$target/corpus"
  cd "$work/$target"
  TARGET=$target "$program" corpus ../examples "$root/tests/stored" "$root/fuzz/seeds" \
    -max_total_time="$seconds" -max_len=4096 -timeout=60 -close_fd_mask=3 >log 2>&1 ||
    { tail -n 30 log && exit 1; }
  echo "$target: $(grep DONE log)"
done
