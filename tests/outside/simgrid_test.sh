#!/bin/bash
# A real MPI program runs on our routes under SMPI, and takes about as long as in our simulator. It prints the table of docs/exports.md.
source tests/outside/common.sh

smpicxx -O2 -Wall -Wextra -Werror "$source_tree/tests/outside/collectives.cxx" -o collectives
bytes=$((8 << 20))

by_name() { cat; }
scattered() { shuf --random-source=<(yes ibweave); }

# compare SPEC ENGINE COLLECTIVE SMPI'S-ALGORITHM ORDER. Sets `theirs` to SMPI's microseconds.
compare() {
    ibweave gen "$1" --rate EDR -o fabric >/dev/null
    ibweave route fabric -e "$2" -o tables >/dev/null
    ibweave report tables --simgrid platform.xml >/dev/null
    grep -o 'node[0-9]*' fabric | sort -u | $5 >hosts
    theirs=$(smpirun -platform platform.xml -hostfile hosts -np "$(wc -l <hosts)" --cfg=smpi/simulate-computation:no \
        --cfg="smpi/$3:$4" --log=root.thres:warning ./collectives "$3" $bytes)
    local ours gap
    ours=$(ibweave simulate tables --collective "$3" --sizes $bytes --hosts "$(paste -sd, hosts)" --loggp o=0,g=0 --json |
        jq '.runs[0].jobs[0].time_us')
    gap=$(jq -n "100 * ($ours / $theirs - 1) | round + 0")
    printf "| \`%s\` | %s | %s | %s | %.0f | %.0f | %+d%% |\n" "$1" "$2" "$3" "${5/_/ }" "$theirs" "$ours" "$gap" >>table
    expect "$1, $2, $3, $5: within 20% of ours" true "$(jq -n "$gap | fabs <= 20")"
}

for each in kns:4,2,2/weave xgft:8,4:1,3/weave xgft:8,4:1,3/random-minimal; do
    compare "${each%/*}" "${each#*/}" allreduce lr by_name
    compare "${each%/*}" "${each#*/}" allreduce lr scattered
    compare "${each%/*}" "${each#*/}" alltoall basic_linear by_name
    # Each pair sends 1/32 of the bytes, and a link carries 12,500 of them in a microsecond.
    expect "its all-to-all takes as long as our routes' busiest channel" true \
        "$(ibweave verify tables --json | jq ".peak_load * $bytes / 32 / 12500 / $theirs - 1 | fabs < 0.01")"
done
cat table
