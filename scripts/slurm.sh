#!/bin/bash
# Submits a sweep to Slurm as a job array of shards, and a job that merges them.
# It submits itself as both jobs, so every word reaches them as an argument and no shell reads it.
set -euo pipefail

MOST_SHARDS=100000
DEFAULT_MAX_ARRAY_SIZE=1001

# A task plays every TASKSth shard. A requeued one goes on from its resume file, and a finished
# shard ends at once.
play_shards() {
    local tilesim=$1 folder=$2 per_game=$3 parts=$4 tasks=$5 submitted_in=$6 part sweep
    shift 6
    [[ $folder != *\\* ]] || exec >>"$folder/$SLURM_ARRAY_TASK_ID.log" 2>&1
    # The flags were checked there, so relative names in them mean the same whatever --chdir says.
    cd -- "$submitted_in" || echo "relative names start at $PWD instead" >&2
    for ((part = SLURM_ARRAY_TASK_ID; part < parts; part += tasks)); do
        sweep=("$tilesim" sweep --threads "${SLURM_CPUS_ON_NODE:-1}" "$@" --shard "$part/$parts"
            --resume -o "$folder/$part.shard" ${per_game:+--per-game "$folder/$part.csv"})
        ((part + tasks < parts)) || exec "${sweep[@]}"
        "${sweep[@]}"
    done
}

merge_shards() {
    local tilesim=$1 folder=$2 per_game=$3 output=$4
    exec "$tilesim" merge -o "$output" ${per_game:+--per-game "$per_game"} "$folder"
}

usage() {
    cat >&2 <<USAGE
usage: $0 [--SBATCH-OPTION=VALUE...] PARTS FILE.csv [FLAGS OF tilesim sweep...]
Of --array, only a limit such as --array=%10 counts. Shards and logs go to FILE.csv.shards/.
The program is \$TILESIM, or the tilesim beside this script, or the one on the PATH.
USAGE
    exit 2
}

refuse() {
    printf '%s: %s\n' "${0##*/}" "$1" >&2
    exit 2
}

absolute() {
    if [[ $1 == /* ]]; then printf %s "$1"; else printf %s "$PWD/$1"; fi
}

find_tilesim() {
    local beside=${1%/*}
    if [[ -n ${TILESIM:-} ]]; then
        type -P -- "$TILESIM"
    else
        type -P "$beside/tilesim" || type -P tilesim || type -P "$beside/../build/tilesim"
    fi
}

# A job has neither our standard streams nor our pipes.
check_reachable() {
    [[ $2 != - && $2 != /dev/std* && $2 != /dev/fd/* && $2 != /proc/* && ! -p $2 ]] ||
        refuse "$1 $2: the jobs cannot reach a stream or a pipe; name a file"
}

check_writable() {
    check_reachable "$1" "$2"
    [[ ! -d $2 && -w $(dirname -- "$2") && (! -e $2 || -w $2) ]] || refuse "cannot write $2"
}

# The most tasks in one array, from the local cluster's settings.
array_limit() {
    scontrol show config 2>/dev/null |
        sed -nE 's/(^MaxArraySize *= *|.*max_array_tasks=)([0-9]+).*/\2/p' | sort -n | grep -m 1 . ||
        echo "$DEFAULT_MAX_ARRAY_SIZE"
}

submit() {
    local options=() flags=() per_game='' throttle='' clusters=${SBATCH_CLUSTERS:-${SLURM_CLUSTERS:-}}
    while (($#)); do
        case $1 in
        --help) usage ;;
        --array | -a) refuse "write $1 and its value as one word, as in --array=%10" ;;
        --ar*=* | -a*) [[ $1 != *%* ]] || throttle=%${1##*%} ;;
        --clusters=* | -M*) options+=("$1") && clusters=$1 ;;
        -*) options+=("$1") ;;
        *) break ;;
        esac
        shift
    done
    [[ $# -ge 2 && $1 =~ ^[1-9][0-9]*$ ]] || usage
    local parts=$1 output=$2 script tilesim
    ((${#parts} < 10 && parts <= MOST_SHARDS)) || refuse "$parts shards; the limit is $MOST_SHARDS"
    shift 2
    while (($#)); do
        case $1 in
        --per-game) per_game=${2:?--per-game needs a file} && shift ;;
        --per-game=*) per_game=${1#*=} ;;
        --board) check_reachable --board "${2:-}" && flags+=("$1") ;;
        --board=*) check_reachable --board "${1#*=}" && flags+=("$1") ;;
        --per-move | --per-move=*) refuse "--per-move cannot be sharded; run that sweep whole" ;;
        --shard | --shard=* | --dry-run | --help | -h) refuse "$1 cannot be passed on to the jobs" ;;
        *) flags+=("$1") ;;
        esac
        shift
    done
    script=$(readlink -f -- "$0")
    tilesim=$(find_tilesim "$script") || refuse "cannot find ${TILESIM:-tilesim}; set TILESIM"
    tilesim=$(absolute "$tilesim")

    # A mistake in the flags shows now, and not after a night in the queue.
    check_writable "the output" "$output"
    [[ -z $per_game ]] || check_writable --per-game "$per_game"
    "$tilesim" sweep "${flags[@]}" --threads 1 --dry-run </dev/null | tail -n 1

    local tasks=$DEFAULT_MAX_ARRAY_SIZE folder logs task_log array merge
    [[ -n $clusters ]] || tasks=$(array_limit)
    ((tasks > 0)) || refuse "this cluster allows no job arrays: its MaxArraySize is 0"
    ((tasks <= parts)) || tasks=$parts
    folder=$(absolute "$output.shards")
    logs=${folder//%/%%} task_log=%a.log
    # A backslash turns every % off, so Slurm gets one log and each task opens its own.
    [[ $folder != *\\* ]] || logs=${folder//\\/\\\\} task_log=slurm.log
    mkdir -p -- "$folder"
    local shared=("$tilesim" "$folder" "${per_game:+$(absolute "$per_game")}")
    array=$(sbatch --parsable --job-name=tilesim --requeue --open-mode=append \
        --output="$logs/$task_log" "${options[@]}" --array="0-$((tasks - 1))$throttle" \
        "$script" :shard "${shared[@]}" "$parts" "$tasks" "$PWD" "${flags[@]}")
    # The answer is JOB or JOB;CLUSTER, and a job's number means nothing on another cluster.
    [[ $array != *\;* ]] || options+=(--clusters="${array#*;}")
    merge=$(sbatch --parsable --job-name=tilesim-merge --requeue --open-mode=append \
        --output="$logs/merge.log" "${options[@]}" --dependency="afterok:${array%%;*}" \
        --kill-on-invalid-dep=yes "$script" :merge "${shared[@]}" "$(absolute "$output")")
    echo "job ${array%%;*} plays $parts shards; job ${merge%%;*} then writes $output"
    ((tasks == parts)) || echo "an array holds $tasks tasks (MaxArraySize), so each plays up to" \
        "$(((parts + tasks - 1) / tasks)) shards in turn, within one time limit"
}

case ${1:-} in
:shard) play_shards "${@:2}" ;;
:merge) merge_shards "${@:2}" ;;
*) submit "$@" ;;
esac
