# shellcheck shell=bash disable=SC2034
# Sourced by each test, inside the namespaces that .ci/outside has made.
set -euo pipefail

if [[ $(ip -o link | wc -l) != 1 || $$ != 1 ]]; then
    echo "This starts daemons without authentication, so run it only through .ci/outside." >&2
    exit 2
fi
ip link set lo up
# Open MPI and Slurm both want an address besides. This cable leads nowhere else.
ip link add near type veth peer name far
ip address add 192.0.2.1/24 dev near
ip link set near up
ip link set far up
hostname localhost
source_tree=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# expect WHAT EXPECTED FOUND
expect() {
    [[ $2 == "$3" ]] || { printf 'FAILED: %s\nexpected: %s\nfound:    %s\n' "$@"; exit 1; }
    echo "ok: $1"
}

# A host file in an order other than that of the names, with two ranks on each server.
write_reordered_hosts() {
    ibweave jobs "$1" --hosts 'node[00000,00004,00001,00005]' --rank-order hosts --ranks-per-server 2 >/dev/null
}
