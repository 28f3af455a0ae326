#!/bin/bash
# Installs what is missing, builds, and compares our engines with OpenSM's own on two simulated fabrics.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/setup.sh

# Exit code 1 is expected: some of the built-in engines can deadlock on these fabrics.
compare() {
    printf '\n%s\n$ build/ibweave gen %s | build/ibweave try - -e %s\n' "$1" "$2" "$3"
    build/ibweave gen "$2" | { build/ibweave try - -e "$3" || (($? == 1)); }
}

install_packages "${BUILD_PACKAGES[@]}"
configure build -DIBWEAVE_TESTS=OFF
cmake --build build
compare "A k-ary n-direct s-indirect (KNS) network" kns:8,2,4 kns,updown,minhop,updn,ftree,dfsssp,nue
compare "A slimmed fat tree" xgft:24,30:1,7 dmodk,updown,minhop,updn,ftree,sssp,nue
