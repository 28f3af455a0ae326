#!/bin/bash
# Prints the table of docs/simulator.md: what each SL mapping gives the victims of a hot spot, and what it
# costs uniform traffic.
# usage: tools/lane-study.sh PATH/ibweave [SPEC...]
set -euo pipefail

ibweave=${1:?usage: tools/lane-study.sh PATH/ibweave [SPEC...]}
shift
[ $# -gt 0 ] || set -- xgft:18,36:1,18 xgft:12,12,8:1,6,6 kns:8,2,4
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# usage: throughput SENDERS OPTION...
throughput() {
    "$ibweave" simulate "$work/tables" --no-progress "${@:2}" |
        awk -v senders="$1" '$1 == "100.0%" && $2 == senders { print $3 + 0 }'
}

# Mapping, then percentages of line rate: uniform traffic, and the victims of one and of four hot hosts.
measure() {
    local options=(--qos --lanes "$1")
    [ "$1" != none ] || options=()
    "$ibweave" route "$work/fabric" -e weave "${options[@]}" -o "$work/tables" >/dev/null
    local uniform one four
    uniform=$(throughput all)
    one=$(throughput victims --traffic hotspot --hot-hosts 1)
    four=$(throughput victims --traffic hotspot --hot-hosts 4)
    echo "$1 $uniform $one $four"
}

echo "| Fabric | Lanes | Uniform | Victims, 1 hot host | Victims, 4 hot hosts |"
echo "|---|---|---|---|---|"
for spec in "$@"; do
    "$ibweave" gen "$spec" >"$work/fabric"
    mappings=(none dbbm path2sl)
    [[ $spec != kns:* ]] || mappings+=(bbq)
    for mapping in "${mappings[@]}"; do measure "$mapping"; done | awk -v spec="$spec" '{
        printf "| %s | %s |", NR == 1 ? "`" spec "`" : "", NR == 1 ? "one lane" : "`" $1 "`"
        printf " %.1f%% | %.1f%% | %.1f%% |\n", $2, $3, $4
    }'
done
