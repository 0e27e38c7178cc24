#!/bin/bash
# Tries a device: random problems for their results, a calibration, and timings before and after that. It leaves a
# folder that tells us how libfft does there. Run it in the build folder, after `make new-device-programs`.
set -euo pipefail
here=$(dirname "$0")
folder=new-device driver=opencl problems=200 seconds=240 suite=$here/everyday.tsv

usage() {
    echo "usage: $0 [--folder NEW_FOLDER] [--device D] [--driver opencl|cuda] [--problems N] [--seconds N] [--suite FILE]" >&2
    exit 2
}

while (($# > 0)); do
    (($# > 1)) || usage
    case $1 in
    --folder) folder=$2 ;;
    --device) export LIBFFT_DEVICE=$2 ;;
    --driver) driver=$2 ;;
    --problems) problems=$2 ;;
    --seconds) seconds=$2 ;;
    --suite) suite=$2 ;;
    *) usage ;;
    esac
    shift 2
done

# This also finds a wrong device or driver before anything is made.
export LIBFFT_CALIBRATION_DIR=''
device=$(measurements/fft-gen --driver "$driver" --plan-only 1024 | grep -E '^(device|limits):')
mkdir -- "$folder"
{ echo "$device" && uname -sm; } | tee "$folder/device.txt"

# step NAME COMMAND...: keeps the output. The later steps run even if it fails, as all of them are of use to us then.
failed=()
step() {
    echo "== $1"
    "${@:2}" 2>&1 | tee "$folder/$1.txt" || failed+=("$1")
}

commit=$(git -C "$here" describe --always --dirty 2>/dev/null || echo unknown)
bench=(measurements/fft-bench --backend "$driver" --suite "$suite" --commit "$commit")
step soak env FFT_TEST_DRIVER="$driver" "$here/../tests/soak.sh" "$problems"
[[ ! -d soak ]] || mv soak "$folder"
step built-in "${bench[@]}" --json "$folder/built-in.json"
step calibration measurements/fft-calibrate --driver "$driver" --seconds "$seconds" --output "$folder/calibration" \
    --record "$folder/calibration-record.txt"
step calibrated env LIBFFT_CALIBRATION_DIR="$folder/calibration" "${bench[@]}" --json "$folder/calibrated.json"

echo "Please send us the folder $folder. To use its calibration, copy the file in $folder/calibration to ~/.config/libfft."
((${#failed[@]} == 0)) || { echo "These steps failed: ${failed[*]}" | tee "$folder/failed.txt" && exit 1; }
