#!/bin/bash
# Fuzzes the readers of text and files with libFuzzer, under the address and undefined-behaviour sanitizers.
# Usage: run.sh [TARGET]...
# FFT_TEST_SECONDS runs each for that long, in place of a fixed number of inputs; FFT_TEST_SEED picks the series.
set -euo pipefail
# shellcheck source=tests/support/instrumented.sh
source "$(dirname "$0")/../support/instrumented.sh"

# For each: the inputs to try, a function that shows that some got past the reader, and a sample to start from.
declare -A targets=(
    [problem]='20000 schedule_free'
    [wisdom]='30000 wisdom_write wisdom-*'
    [calibration]='8000 schedule_free calibration-*'
    [cache]='5000 disk_cache_load cache-*'
    [render]='20000 state_save *.state'
    [suite]='4000 suite_variant suite-*'
    [results]='5000 compare_pair report-*'
    [tool_options]='30000 option_choice'
    [example_options]='50000 print_settings'
)
(($#)) || set -- "${!targets[@]}"
for name; do
    [[ ${targets[$name]-} ]] || fail "there is no target '$name', only ${!targets[*]}"
done

# fuzz TARGET: in a folder of its own, as targets write files.
fuzz() (
    local runs reached samples owner input count=0
    read -r runs reached samples <<<"${targets[$1]}"
    mkdir -p "$work/$1/corpus"
    cd "$work/$1"
    [[ ! $samples ]] || find "$root/tests/samples" -name "$samples" -exec cp {} corpus ';'
    while read -r owner input; do
        count=$((count + 1))
        [[ $owner != "$1" ]] || printf %b "$input" >"corpus/seed$count"
    done <"$root/tests/fuzz/seeds.txt"
    [[ ! ${FFT_TEST_SECONDS-} ]] || runs=-1
    if ! LIBFFT_CACHE_DIR=cache "$root/tests/fuzz/$1" corpus -runs="$runs" -max_total_time="${FFT_TEST_SECONDS:-0}" \
        -seed="${FFT_TEST_SEED:-1}" -dict="$root/tests/fuzz/words.dict" -max_len=8192 -timeout=20 -reload=0 \
        -malloc_limit_mb=64 -close_fd_mask=3 -print_funcs=0 -print_coverage=1 \
        -artifact_prefix="$root/$1-" >"$root/$1.log" 2>&1; then
        grep -Ev '^#[0-9]|COVERED_' "$root/$1.log"
        fail "$1; see $root/$1.log"
    fi
    grep -q "^COVERED_FUNC: .* $reached " "$root/$1.log" || fail "no input for $1 reached $reached"
    echo "$1: $(grep '^Done' "$root/$1.log")"
)

# Clang, unlike GCC, does not define the macro.
enter_build fuzz clang \
    '-O1 -fno-inline -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -D__SANITIZE_ADDRESS__'
root=$PWD
build "${@/#/tests/fuzz/}"
for name; do
    fuzz "$name"
done
