#!/bin/bash
# Submits a sweep to Slurm as a job array of shards, and a job that merges them.
# It submits itself as both jobs, so every word reaches them as an argument and no shell reads it.
set -euo pipefail

# A requeued task goes on from its resume file, and a finished one ends at once.
play_shard() {
    local tilesim=$1 folder=$2 parts=$3 per_game=$4 part=$SLURM_ARRAY_TASK_ID
    shift 4
    exec "$tilesim" sweep --threads "${SLURM_CPUS_ON_NODE:-1}" "$@" --shard "$part/$parts" --resume \
        -o "$folder/$part.shard" ${per_game:+--per-game "$folder/$part.csv"}
}

merge_shards() {
    local tilesim=$1 folder=$2 parts=$3 per_game=$4 output=$5 shards=() part
    for ((part = 0; part < parts; part++)); do shards+=("$folder/$part.shard"); done
    exec "$tilesim" merge -o "$output" ${per_game:+--per-game "$per_game"} -- "${shards[@]}"
}

usage() {
    cat >&2 <<USAGE
usage: $0 [--SBATCH-OPTION=VALUE...] PARTS FILE.csv [FLAGS OF tilesim sweep...]
Of --array, only a limit such as --array=%10 counts.
Shards and logs go to FILE.csv.shards/. TILESIM names the program, if it is not on the PATH.
USAGE
    exit 2
}

submit() {
    local options=() flags=() per_game='' throttle=''
    while (($#)); do
        case $1 in
        --help) usage ;;
        --array=*) [[ $1 != *%* ]] || throttle=%${1##*%} ;;
        -*) options+=("$1") ;;
        *) break ;;
        esac
        shift
    done
    [[ $# -ge 2 && $1 =~ ^[1-9][0-9]*$ ]] || usage
    local parts=$1 output=$2 folder=$2.shards tilesim file
    shift 2
    while (($#)); do
        case $1 in
        --per-game) per_game=${2:?--per-game needs a file} && shift ;;
        --per-game=*) per_game=${1#*=} ;;
        *) flags+=("$1") ;;
        esac
        shift
    done
    tilesim=$(command -v "${TILESIM:-tilesim}" || command -v "$(dirname "$0")/../build/tilesim") || usage

    # A mistake in the flags shows now, and not after a night in the queue.
    for file in "$output" ${per_game:+"$per_game"}; do
        if [[ -d $file || ! -w $(dirname -- "$file") || (-e $file && ! -w $file) ]]; then
            echo "cannot write $file" >&2
            exit 2
        fi
    done
    "$tilesim" sweep "${flags[@]}" --threads 1 --dry-run | tail -n 1
    mkdir -p -- "$folder"
    local logs=${folder//%/%%} shared=("$tilesim" "$folder" "$parts" "$per_game") array merge
    array=$(sbatch --parsable --job-name=tilesim --requeue --open-mode=append \
        --output="$logs/%a.log" "${options[@]}" --array="0-$((parts - 1))$throttle" \
        "$0" :shard "${shared[@]}" "${flags[@]}")
    merge=$(sbatch --parsable --job-name=tilesim-merge --requeue --open-mode=append \
        --output="$logs/merge.log" "${options[@]}" --dependency="afterok:${array%%;*}" \
        --kill-on-invalid-dep=yes "$0" :merge "${shared[@]}" "$output")
    echo "job ${array%%;*} plays $parts shards; job ${merge%%;*} then writes $output"
}

case ${1:-} in
:shard) play_shard "${@:2}" ;;
:merge) merge_shards "${@:2}" ;;
*) submit "$@" ;;
esac
