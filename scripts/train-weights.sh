#!/usr/bin/env bash
# Rebuilds a game's weights from nothing. Stop it at any time; the same command goes on.
set -euo pipefail

usage() {
  cat >&2 <<END
usage: $0 GAME FOLDER [GENERATIONS]

GAME is a name that newgame takes, with "-losing" after it for playing to lose.
Generation N leaves N.samples and N.weights in FOLDER. There are 7 unless told otherwise.
NEGAPLY names the program (negaply on the PATH), and THREADS the games played at once (1).
FIRST_GAMES is the size of generation 1 (1000).
END
  exit 2
}

[[ $# -ge 2 && $# -le 3 && ${3:-1} =~ ^[1-9][0-9]*$ ]] || usage
game=(--game "${1%-losing}")
[[ $1 != *-losing ]] || game+=(--losing)
folder=$2
generations=${3:-7}
negaply=${NEGAPLY:-negaply}

# Early generations are small and shallow: they only have to teach the next one what matters.
first_games=${FIRST_GAMES:-1000}
last_doubling=8
window=4

mkdir -p "$folder"
for ((generation = 1; generation <= generations; generation++)); do
  [[ ! -e $folder/$generation.weights ]] || continue
  echo "generation $generation"

  teacher=(--weights "$folder/$((generation - 1)).weights")
  ((generation > 1)) || teacher=(--classic)
  games=$((first_games << (generation < last_doubling ? generation : last_doubling) - 1))
  nodes=$((generation <= 3 ? 400 : generation <= 7 ? 800 : 2000))
  "$negaply" selfplay "${game[@]}" "${teacher[@]}" --games "$games" --nodes "$nodes" \
    --seed "$generation" --threads "${THREADS:-1}" --resume --out "$folder/$generation.samples"

  samples=()
  for ((old = generation; old > 0 && old > generation - window; old--)); do
    samples+=("$folder/$old.samples")
  done
  "$negaply" train "${samples[@]}" --out "$folder/$generation.weights"
done
echo "the weights are in $folder/$generations.weights"
