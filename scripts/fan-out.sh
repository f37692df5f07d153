#!/usr/bin/env bash
# Spreads a match or a self-play run over the machines of GNU parallel's login list.
set -euo pipefail

usage() {
  cat >&2 <<END
usage: $0 FOLDER SHARDS match|selfplay ARGUMENTS...

Runs each of SHARDS shards on some machine, gathers them in FOLDER and merges them. The same
command runs only the shards that are still missing. ARGUMENTS must include --seed, and no output.

LOGINS names the login list (~/.parallel/sshloginfile; without one, this machine alone).
NEGAPLY names the program (negaply on the PATH). It, and any file that ARGUMENTS name, must be at
the same path on every machine.
END
  exit 2
}

[[ $# -ge 4 && $2 =~ ^[1-9][0-9]*$ && " $* " == *" --seed"[\ =]* ]] || usage
folder=$1
shards=$2
task=$3
shift 3
negaply=${NEGAPLY:-negaply}
case $task in
  match) output=--journal ;;
  selfplay) output=--out ;;
  *) usage ;;
esac

logins=(--sshlogin :)
list=${LOGINS:-$HOME/.parallel/sshloginfile}
[[ -z ${LOGINS:-} && ! -e $list ]] || logins=(--sshloginfile "$list")

# A shard comes back on stdout, so that local and remote machines are served alike.
run=$(printf '%q ' "$negaply" "$task" "$@")
job="d=\$(mktemp -d) && $run --shard {}/$shards $output \$d/shard >&2 && cat \$d/shard"
job+="; status=\$?; rm -r \$d; exit \$status"

mkdir -p "$folder"
if [[ -e $folder/command && $(<"$folder/command") != "$job" ]]; then
  echo "$0: $folder holds the shards of another command" >&2
  exit 1
fi
printf '%s\n' "$job" >"$folder/command"

if ! seq "$shards" | parallel "${logins[@]}" --joblog "$folder/jobs.log" --resume-failed \
  --results "$folder/{}.shard" "$job" >/dev/null; then
  echo "$0: some shards failed; $folder/jobs.log lists them" >&2
  exit 1
fi

parts=()
for ((shard = 1; shard <= shards; shard++)); do parts+=("$folder/$shard.shard"); done
if [[ $task == match ]]; then
  "$negaply" match --merge "${parts[@]}"
else
  rm -f "$folder/all.samples"
  "$negaply" selfplay --merge "${parts[@]}" --out "$folder/all.samples"
fi
