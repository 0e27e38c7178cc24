#!/bin/bash
# Runs fft-calibrate briefly, by itself and as a step of new-device.sh.
set -euo pipefail
srcdir=${srcdir:-.}
# shellcheck source=tests/support/tools_support.sh
source "$srcdir/tests/support/tools_support.sh"
export LIBFFT_CALIBRATION_DIR=$work/unused LIBFFT_CACHE_DIR=''

run 2 measurements/fft-calibrate --seconds 1
shows 'seconds'
run 2 measurements/fft-calibrate 1024
shows 'not an option'
LIBFFT_CALIBRATION_DIR='' run 2 measurements/fft-calibrate
shows 'no folder'
run 1 measurements/fft-calibrate --output /dev/null/below
shows 'cannot create'
run 2 "$srcdir/measurements/new-device.sh" --folder
run 1 "$srcdir/measurements/new-device.sh" --folder "$work"
shows 'exists'

# The rest compiles kernels for a minute.
((${FFT_TEST_THOROUGH:-0} != 0)) || exit 0

printf 'group,precision,kind,shape,batch\nsmall,f32,c2c,64,100\n' >"$work/suite.csv"
result="$work/a new folder"
run 0 "$srcdir/measurements/new-device.sh" --folder "$result" --problems 3 --seconds 5 --suite "$work/suite.csv"
shows '^3 of 3 problems tried, 0 faults'
shows '^round . of 3, .* [1-9][0-9]* plans timed'
lacks 'dropp'
for name in built-in calibrated; do
    jq -e '[.sections[].results[] | select(.is_libfft) | .outcome] | unique == ["verified"]' "$result/$name.json"
done
[[ ! -e $work/unused ]] || fail "it wrote to the user's own folder"

# The library plans with what was written.
file=$(echo "$result"/calibration/*.txt)
estimate() {
    LIBFFT_VERBOSE=1 LIBFFT_CALIBRATION_DIR=$1 run 0 measurements/fft-gen --plan-only 256 batch=1000 >&2
    grep '^estimate' "$out"
}
[[ $(estimate "$result/calibration") != "$(estimate '')" ]] || fail "the calibration changes no estimate"

# Plans whose outputs differ are not timed, and then the earlier file stays.
cp "$file" "$work/earlier"
run_spoiled drift 1 measurements/fft-calibrate --seconds 5 --output "$result/calibration"
shows '^dropping a plan of .*differs'
cmp "$file" "$work/earlier"

# It keeps a later release's file.
sed -i '1s/ 1$/ 2/' "$file"
run 1 measurements/fft-calibrate --output "$result/calibration"
shows 'version 2.*will not replace'
