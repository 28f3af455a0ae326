#!/bin/bash
# Builds the Debian packages from the files that git tracks, into the folder given (default: build/deb).
set -euo pipefail
output=$(realpath -m "${1:-$(dirname "$0")/../build/deb}")
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir -p "$work/ibweave" "$output"
git ls-files -z | xargs -0 cp --parents --target-directory "$work/ibweave"
cd "$work/ibweave"
cp -r packaging/debian debian
dpkg-buildpackage --build=binary --no-sign
cp ../*.deb ../*.changes ../*.buildinfo "$output"
ls "$output"/*.deb
