#!/bin/bash
# Keeps the file of ibweave's --jobs-file current. Run it each minute on the subnet manager's host.
set -euo pipefail

if [ $# -lt 1 ] || [ $# -gt 2 ] || [[ ! ${2:-0} =~ ^(0|[1-9][0-9]*)$ ]]; then
    echo "usage: $0 JOBS_FILE [LEAST_SECONDS_BETWEEN_CHANGES]" >&2
    exit 2
fi
jobs_file=$1
least_seconds=${2:-120}

# A slow Slurm must not let runs pile up.
exec 9>"$jobs_file.lock"
flock --nonblock 9 || exit 0

# The plugin routes again for each new list. A change that has to wait is found again by a later run.
if [ -e "$jobs_file" ]; then
    age=$(($(date +%s) - $(stat --format=%Y "$jobs_file")))
    if ((age >= 0 && age < least_seconds)); then exit 0; fi
fi

# If squeue fails, the old list stands. Sorting keeps its order from looking like a change.
next=$jobs_file.next
trap 'rm -f "$next"' EXIT
timeout 60 squeue --all --noheader --states=running --format='%i %N' | LC_ALL=C sort >"$next"
if cmp --silent "$next" "$jobs_file"; then exit 0; fi

# Within one folder a rename is atomic, so opensm never reads half a list.
mv "$next" "$jobs_file"
