#!/bin/bash
# Judges random problems on a device, and runs each twice more for the same bits. A tenth are convolutions, a
# tenth are streamed, and a fifth have fusions. Run it in the build folder after make check; the logs are soak/*.log.
# Usage: soak.sh [COUNT [PROCESSES]], with the variables of doc/testing.md, such as FFT_TEST_DRIVER.
set -euo pipefail
count=${1:-2000} processes=${2:-$(nproc)}
if [[ ! $count =~ ^[1-9][0-9]*$ || ! $processes =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 [COUNT [PROCESSES]]" >&2
    exit 2
fi
mkdir -p soak
rm -f soak/*.log

# Many short shards end together, and a crash loses only the rest of one.
shards() {
    local program=$1 pattern=$2 problems=$3 shards=$((($3 + 19) / 20))
    for ((shard = 0; shard < shards; shard++)); do
        echo "$program $pattern $problems $shards $shard"
    done
}

tenth=$((count / 10)) status=0
# shellcheck disable=SC2016 # for the inner shell
{
    shards stream/test_streaming 'random*' "$tenth"
    shards api/test_convolution 'opencl_does_random*' "$tenth"
    shards api/test_random opencl_solves_random_fused_problems $((2 * tenth))
    shards api/test_random opencl_solves_random_problems $((count - 4 * tenth))
} | xargs -P "$processes" -L 1 sh -c \
    'log=soak/${0#*/}-${1%"*"}-$4.log
    FFT_TEST_COUNT=$2 FFT_TEST_SHARDS=$3 FFT_TEST_SHARD=$4 "tests/$0" "$1" >"$log" 2>&1 || { echo "failed: $log"; exit 1; }' || status=1

tried=$(cat soak/*.log | grep -c '^f[36][24] .* | ' || true)
grep -h -A 1 '^FAULT' soak/*.log || true
echo "$tried of $count problems tried, $(cat soak/*.log | grep -c '^FAULT' || true) faults"
((status == 0 && tried == count))
