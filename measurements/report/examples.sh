#!/bin/bash
# Runs the example programs on the device of FOLDER/Measurements.json, and saves their results beside it.
# Usage, in the build folder: [REMOTE=HOST:PORT REMOTE_VENDORS=FOLDER] examples.sh FOLDER
set -euo pipefail

if (($# != 1)) || [[ ! -f $1/Measurements.json ]]; then
    echo "examples.sh: give a folder that holds Measurements.json, which make report-data writes" >&2
    exit 2
fi
folder=$(realpath -- "$1")
# shellcheck source=measurements/replace.sh
source "$(dirname "$(realpath -- "$0")")/../replace.sh"
# Part of a name will do, and JSON cannot hold all of one that is not UTF-8.
device=$(jq --raw-output --exit-status '.device.name | split("\ufffd") | max_by(length)' "$folder/Measurements.json")
log=$(mktemp)
trap 'rm -f "$log"' EXIT
status=0

# example NAME EXTENSION ARGUMENT...: what the program prints goes to NAME.EXTENSION, unless it fails.
example() {
    local name=$1 printed=$folder/$1.$2 program=examples/$1/$1
    if [[ ! -x $program ]]; then
        echo "examples.sh: $name is not built; configure names the packages that are missing" >&2
        return
    fi
    echo "$name ${*:3}"
    if "$program" --device "$device" --json "$folder/$name.json" "${@:3}" >"$log"; then
        replace "$printed" cat "$log"
    else
        cat "$log"
        echo "examples.sh: $name failed, so its files may be an earlier run's" >&2
        status=1
    fi
}

example gpgpu-bench txt
# gpgpu-bench knows a CPU, on which the others' own defaults would take many minutes.
buddhabrot=() workloads=() matmul_table=()
if [[ $(jq --raw-output .size "$folder/gpgpu-bench.json") != full ]]; then
    buddhabrot=(--time 2)
    workloads=(--runs 5 --numbers 65536 --order 256 --picture 200x112 --samples 8)
    matmul_table=(--sizes "4,64" --search-time 2)
fi
example buddhabrot txt --output "$folder/buddhabrot.png" "${buddhabrot[@]}"
example workloads txt --output "$folder/spheres.png" "${workloads[@]}"
example matmul-table md "${matmul_table[@]}"

# The report never starts a server itself, since pocld has no authentication.
if [[ -n ${REMOTE-} ]]; then
    device='' LIBFFT_DEVICE='' OCL_ICD_VENDORS=${REMOTE_VENDORS:-${OCL_ICD_VENDORS-}} example remote txt -- "$REMOTE"
else
    echo "remote is left out: REMOTE does not name a server"
fi
exit $status
