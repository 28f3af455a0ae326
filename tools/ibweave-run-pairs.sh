#!/bin/bash
# Runs a plan of `ibweave pairs` with ib_write_bw, a round at a time, and keeps each test's output.
set -euo pipefail

usage() {
    cat >&2 <<END
usage: ibweave-run-pairs [--slurm] [--seconds N] PLAN FOLDER [OPTION...]
  --slurm      start the tests with srun, inside a job that has all hosts of the plan; by default with ssh
  --seconds N  how long each test runs (default: 10)
  OPTION       goes to ib_write_bw at both ends, as in -q 4
END
    exit 2
}

# Runs on the tested host: DESCRIPTION PORT LIMIT TRIES OPTION... An empty PORT stands for the first active one.
test_end() {
    local description=$1 port=$2 limit=$3 tries=$4 folder device='' state
    shift 4
    for folder in "${IBWEAVE_SYSFS:-/sys/class/infiniband}"/*; do
        [[ $(cat "$folder/node_desc") == "$description" || ${folder##*/} == "${description##* }" ]] && device=$folder
    done
    [[ -n $device ]] || { echo "no adapter here has the description \"$description\""; return 1; }
    for state in "$device"/ports/*/state; do
        [[ -z $port && $(cat "$state") == *ACTIVE* ]] && port=$(basename "${state%/state}")
    done
    # The client may be there before the server listens.
    until timeout "$limit" ib_write_bw -d "${device##*/}" -i "${port:-1}" "$@"; do
        ((--tries > 0)) || return 1
        sleep 1
    done
}

# A name is untrusted text. It goes into a command only if it is a host name and plain words.
is_plain() {
    [[ $1 =~ ^[A-Za-z0-9][A-Za-z0-9._-]*(\ [A-Za-z0-9._/-]+)*$ && $1 != 0x* ]]
}

# at NAME TRIES OPTION...
at() {
    local description=${1% port [0-9]*} port='' command
    [[ $description == "$1" ]] || port=${1##* }
    command="$(declare -f test_end); test_end $(printf '%q ' "$description" "$port" $((seconds + 60)) "${@:2}")"
    if $with_slurm; then
        srun --nodes=1 --ntasks=1 --overlap --nodelist="${1%%[ .]*}" bash -c "$command" </dev/null
    else
        ssh -o BatchMode=yes "${1%% *}" bash <<<"$command"
    fi
}

with_slurm=false seconds=10
while [[ ${1:-} == -* ]]; do
    case $1 in
    --slurm) with_slurm=true ;;
    --seconds) seconds=${2:-} && shift ;;
    *) usage ;;
    esac
    shift || usage
done
[[ $# -ge 2 && -r $1 && $seconds =~ ^[1-9][0-9]*$ ]] || usage
plan=$1 results=$2
shift 2
if ! grep -qiE 'round[,;]source[,;]destination' "$plan"; then
    echo "$plan lacks the heading round,source,destination; give a file of \`ibweave pairs -o\`" >&2
    exit 2
fi
mkdir -p "$results"

current='' line=0 failures=0 tests=0 clients=()
declare -A servers_on=()
end_round() {
    local client
    for client in "${clients[@]}"; do wait "$client" || ((++failures)); done
    wait
    clients=() servers_on=()
}
while IFS=',;' read -r round source destination _; do
    ((++line))
    [[ $round =~ ^[0-9]+$ ]] || continue
    ((++tests))
    if ! is_plain "$source" || ! is_plain "$destination"; then
        echo "$plan:$line: left out, since an adapter's description is no host name with a device" >&2
        ((++failures))
        continue
    fi
    if [[ $round != "$current" ]]; then
        end_round
        current=$round
        echo "round $round" >&2
    fi
    # Each adapter of a server listens on a TCP port of its own.
    server=${destination%% *}
    servers_on[$server]=$((${servers_on[$server]:-0} + 1))
    options=(-p $((18514 + servers_on[$server])) -D "$seconds" -F --report_gbits "$@")
    at "$destination" 1 "${options[@]}" >/dev/null 2>&1 &
    at "$source" 20 "${options[@]}" "$server" >"$(mktemp "$results/round-$round-line-$line-XXXX.txt")" 2>&1 &
    clients+=($!)
done <<<"$(tr -d '\r"' <"$plan")"
end_round

echo "$((tests - failures)) of $tests tests ran. Their output is in $results." >&2
((failures == 0))
