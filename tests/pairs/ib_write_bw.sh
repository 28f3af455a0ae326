#!/bin/bash
# Plays ib_write_bw on the hosts of fake_hosts.sh. Server and client meet in a file, and the slower host sets the result.
set -euo pipefail

while [[ ${1:-} == -* ]]; do
    case $1 in
    -d) device=$2 ;;&
    -i) port=$2 ;;&
    -p) socket=$2 ;;&
    -[dipD]) shift ;;
    esac
    shift
done
host=${IBWEAVE_SYSFS%/sys}
lid=$(cat "$IBWEAVE_SYSFS/$device/ports/$port/lid")
if (($# == 0)); then
    echo "$lid" >"$host/$socket.new"
    ln "$host/$socket.new" "$host/$socket"
    rm "$host/$socket.new"
    while [[ -e $host/$socket ]]; do sleep 0.05; done
    exit
fi
peer=${host%/*}/$1
[[ -e $peer/$socket ]] || { echo "Couldn't connect to $1:$socket"; exit 1; }
printf '%s\n' '                    RDMA_Write BW Test'
printf ' %s address: LID %#04x QPN 0x0032 PSN 0x5f2841\n' local "$lid" remote "$(cat "$peer/$socket")"
printf ' #bytes     #iterations    BW peak[Gb/sec]    BW average[Gb/sec]   MsgRate[Mpps]\n'
printf ' 65536      1000           0.00               %s.00 \t\t   0.185\n' "$(sort -n "$host/gbps" "$peer/gbps" | head -1)"
rm "$peer/$socket"
