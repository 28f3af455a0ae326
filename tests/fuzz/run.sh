#!/bin/bash
# Fuzzes each parser, or those named, for SECONDS from its seeds. BUILD_DIR was configured with clang and
# -DIBWEAVE_FUZZ=ON; logs, corpora and findings go to BUILD_DIR/fuzz. $JOBS targets run at once.
set -euo pipefail

if [ $# -lt 2 ]; then
    echo "usage: $0 BUILD_DIR SECONDS [TARGET...]" >&2
    exit 2
fi
build=$1
seconds=$2
shift 2
seeds=$(dirname "$0")/seeds
targets=("$@")
if [ $# -eq 0 ]; then
    for folder in "$seeds"/*; do targets+=("${folder##*/}"); done
fi

fuzz() {
    local work=$build/fuzz/$1
    mkdir -p "$work/corpus"
    if IBWEAVE_FUZZ_TARGET=$1 "$build/ibweave_fuzz" -seed=1 -max_total_time="$seconds" -max_len=4096 \
        -timeout=120 -rss_limit_mb=1024 -print_final_stats=1 -artifact_prefix="$work/" \
        "$work/corpus" "$seeds/$1" >"$work/log" 2>&1; then
        echo "$1: $(sed -n 's/^stat::number_of_executed_units: *//p' "$work/log") runs"
    else
        echo "$1: FAILED, see $work/log"
        tail -n 60 "$work/log"
        return 1
    fi
}

export -f fuzz
export build seconds seeds
# With the runtime as a shared library, -fsanitize=fuzzer links libstdc++ ahead of it.
export ASAN_OPTIONS=${ASAN_OPTIONS:-quarantine_size_mb=32:verify_asan_link_order=0}
# shellcheck disable=SC2016 # the inner shell expands $1
printf '%s\n' "${targets[@]}" | xargs -n 1 -P "${JOBS:-$(nproc)}" bash -c 'fuzz "$1"' _
