#!/bin/bash
# Runs the turbulence example, which checks itself against GSL, and shows that the check can fail.
set -euo pipefail
# shellcheck source=tests/support/tools_support.sh
source "${srcdir:-.}/tests/support/tools_support.sh"
turbulence=$PWD/examples/turbulence/turbulence
export LIBFFT_CACHE_DIR=$work/cache
cd "$work"

run 0 "$turbulence" --grid 20 --steps 100
shows '^Step 0: energy 0.5000'
shows '^Step 100: energy 0.[34]'
pngtopam turbulence.png >turbulence.pam
pamfile turbulence.pam >"$out"
shows '40 by 40'
(($(pamsumm -min -brief turbulence.pam) < 128)) || fail "the picture has no strong vortex"

run 1 "$turbulence" --grid 20 --steps 1 --tolerance 1e-10 --output wrong.png
shows "differs from GSL's"
[[ ! -e wrong.png ]] || fail "a wrong result was drawn"

run 2 "$turbulence" --grid 21
shows 'even number'
run 1 "$turbulence" --output absent/picture.png
shows 'cannot write absent'
