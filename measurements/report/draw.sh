#!/bin/bash
# Draws the figures of FOLDER/Measurements.json into FOLDER. One whose sections were not measured is left out.
# Usage: draw.sh FOLDER
set -euo pipefail

fail() {
    echo "draw.sh: $*" >&2
    exit 2
}

(($# == 1)) || fail "give the folder that holds Measurements.json"
command -v jq >/dev/null || fail "jq is missing: install jq"
command -v gnuplot >/dev/null || fail "gnuplot is missing: install gnuplot-nox"
[[ -f $1/Measurements.json ]] || fail "there is no $1/Measurements.json: measure first, with make report-data"
here=$(dirname "$(realpath -- "$0")")
# shellcheck source=measurements/replace.sh
source "$here/../replace.sh"
folder=$(realpath -- "$1")
results=$folder/Measurements.json
jq --exit-status '.format == "libfft results" and .version == 1' "$results" >/dev/null ||
    fail "$results does not hold results in a version of the format that this release reads"

# gnuplot sees only these fixed file names, and reads all other text as data.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# draw NAME SCRIPT TITLE TABLE, where TABLE is a filter from tables.jq.
draw() {
    jq --raw-output -L "$here" "include \"tables\"; $4" "$results" >table
    if [[ ! -s table ]]; then
        rm -f "$folder/$1.png"
        return
    fi
    jq --raw-output --arg what "$3" '$what + ": " + .device.name' "$results" >title
    replace "$folder/$1.png" gnuplot --default-settings "$here/style.gp" "$here/$2.gp"
    echo "drew $folder/$1.png"
}

draw layouts curves 'Layouts and algorithms' 'curves("^(contiguous|best|cpu)-"; .title; "seconds")'
draw ceiling curves 'With and without the arithmetic' 'curves("-interleaved$|^ceiling-"; .title; "seconds")'
draw libraries curves 'Libraries, without transfers' 'curves("^(peer|fftw)-"; library; "seconds")'
draw transfers curves 'Libraries, with upload and download' 'curves("^(peer|fftw)-"; library; "with_transfers")'
draw planar bars 'Planar levels, contiguous radix-16' 'bars("^planar-")'
draw batches bars 'Batches, local memory' 'bars("^batch-")'
draw optimisations bars 'What each optimisation buys' 'bars("^step-")'
draw shares shares "Each kernel's share of the time" 'shares("-interleaved$")'
draw suite copies 'Batched transforms' 'copies(.group != "single")'
draw suite-single copies 'Single transforms' 'copies(.group == "single")'
draw errors errors 'Error against length' 'errors'
