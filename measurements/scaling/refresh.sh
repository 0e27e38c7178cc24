#!/bin/bash
# Prints the tables of doc/scaling.md from the results in FOLDER/*.json, and draws FOLDER/projection.png.
# Given a PAGE, it instead replaces what follows each line <!-- table: NAME --> there, up to <!-- end -->.
# Usage: refresh.sh FOLDER [PAGE]
set -euo pipefail

fail() {
    echo "refresh.sh: $*" >&2
    exit 2
}

(($# == 1 || $# == 2)) || fail "give the folder of results, and perhaps the page to update"
command -v jq >/dev/null || fail "jq is missing: install jq"
command -v gnuplot >/dev/null || fail "gnuplot is missing: install gnuplot-nox"
here=$(dirname "$(realpath -- "$0")")
# shellcheck source=measurements/replace.sh
source "$here/../replace.sh"
folder=$(realpath -- "$1")
page=${2-}
files=("$folder"/*.json)
[[ -f ${files[0]} ]] || fail "there is no JSON file in $1"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# A file holds one run, or a list of them.
jq --slurp flatten "${files[@]}" >"$work/runs"
jq --exit-status 'all(.format == "libfft results" and .version == 1)' "$work/runs" >/dev/null ||
    fail "a file in $1 does not hold results in a version of the format that this release reads"

model() {
    jq --raw-output -L "$here" "include \"model\"; $1" "$work/runs"
}

table() {
    if [[ $1 != figure ]]; then
        model "$1"
    elif [[ -s $work/table ]]; then
        jq --null-input --raw-output --arg path "$(realpath --relative-to "$(dirname -- "$page")" "$folder")" \
            '$path | split("/") | map(@uri | gsub("[(]"; "%28") | gsub("[)]"; "%29")) | join("/")
                | "![Projected time against GPUs](\(.)/projection.png)"'
    fi
}

model curves >"$work/table"
if [[ -s $work/table ]]; then
    model '"from one rank on " + basis.device' >"$work/title"
    (cd "$work" &&
        replace "$folder/projection.png" gnuplot --default-settings "$here/../report/style.gp" "$here/projection.gp")
fi

if [[ -z $page ]]; then
    for name in hardware streaming in_core across_ranks check assumptions projection; do
        printf '\n## %s\n\n' $name
        table $name
    done
    exit
fi

is_stale=false
while IFS= read -r line || [[ -n $line ]]; do
    [[ $line != '<!-- end -->'* ]] || is_stale=false
    $is_stale || printf '%s\n' "$line"
    if [[ $line =~ ^'<!-- table: '([a-z_]+)' -->' ]]; then
        is_stale=true
        echo
        table "${BASH_REMATCH[1]}"
        echo
    fi
done <"$page" >"$work/page"
! $is_stale || fail "a table in $page has no <!-- end -->"
replace "$page" cat "$work/page"
