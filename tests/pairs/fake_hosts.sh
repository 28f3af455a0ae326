#!/bin/bash
# fake_hosts.sh TABLES FOLDER. Gives each server of a generated fabric a folder, with its adapters as sysfs shows them.
set -euo pipefail

sed -nE '/^Ca/{s/.*# "([^ ]+) HCA-([0-9]+)".*/\1 \2/;N;s/\n.*# lid ([0-9]+) .*/ \1/p}' "$1/fabric.ibnetdiscover" |
    while read -r server number lid; do
        device=$2/$server/sys/mlx5_$((number - 1))
        mkdir -p "$device/ports/1"
        echo "$server HCA-$number" >"$device/node_desc"
        echo "4: ACTIVE" >"$device/ports/1/state"
        echo "$lid" >"$device/ports/1/lid"
        echo 97 >"$2/$server/gbps"
    done
