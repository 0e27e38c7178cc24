#!/bin/bash
# Fails if the interface has lost or changed anything that the baselines in this folder hold. Additions pass.
# Usage, in a build folder, after make with -g in CFLAGS, as it is by default: check.sh [--update]
# --update then also freezes the additions. It only adds: lines to the list of names, and a further description
# of each library that has grown.
set -euo pipefail
export LC_ALL=C
here=$(dirname "$(realpath -- "$0")")
srcdir=$here/../..
# shellcheck source=tests/support/tools_support.sh
source "$srcdir/tests/support/tools_support.sh"
[[ $* == '' || $* == --update ]] || fail "the only option is --update"

mkdir -p "$work/include/libfft"
(cd "$srcdir" && grep -l 'extern "C"' libfft/*.h | xargs cp --target-directory="$work/include/libfft")

# describe LIBRARY: its functions and the public types that they reach, with nothing of this machine.
describe() {
    abidw --headers-dir "$work/include" --drop-private-types --exported-interfaces-only --drop-undefined-syms \
        --no-corpus-path --no-comp-dir-path --no-show-locs --short-locs --no-elf-needed --no-architecture \
        --no-parameter-names --type-id-style hash "$1"
}

# keeps BASELINE DESCRIPTION
keeps() {
    grep -q '<function-decl' "$2" || fail "the library has no debugging information: build it with -g"
    awk -f "$here/room.awk" "$1" "$1" >"$work/old"
    awk -f "$here/room.awk" "$1" "$2" >"$work/new"
    abidiff --no-default-suppression --no-added-syms "$work/old" "$work/new"
}

# constants FOLDER: the value of each macro and enumerator in its headers, which abidiff may not see.
constants() {
    {
        grep -hvE '^#include <(libfft/|mpi\.h)|^#error|\) \{' "$1"/{fft,fusion}.h "$1"/*.h | sed 's/MPI_Comm/int/g'
        echo '#include <stdio.h>'
        echo 'int main(void) {'
        grep -ohE '^#define FFT_\w+ |\bFFT_\w+(,| *$| +/\*| \})' "$1"/*.h | grep -oE 'FFT_\w+' |
            cat - <(echo 'FFT_AXIS(0)' && echo 'FFT_AXIS(7)') | sed 's/.*/printf("constant & %ld\\n", (long)&);/'
        echo '}'
    } | cc -x c -DCL_TARGET_OPENCL_VERSION=120 -o "$work/constants" - && "$work/constants"
}

# To abidiff, renaming a field is harmless.
fields() {
    awk -F "'" '/<class-decl/ { type = $2 } /<var-decl/ && $2 != "reserved" { print "field " type "." $2 }' "$@"
}

flags() {
    grep -rEo --include='*.c' '\{"[a-z0-9-]+", \w+_argument|getopt_long\(argc, argv, "[^"]*"' measurements examples |
        sed -E 's,^measurements/(calibrate|gen|report)\b[^:]*,fft-\1,; s,^measurements/mpi/[^:]*,fft-mpi-bench,
                s,^measurements/[^:]*,fft-bench,; s,^examples/([^/.]*)[^:]*,\1,; s/:/"/' |
        awk -F '"' '$2 == "{" { print "flag " $1 " --" $3 ($4 ~ /required/ ? "=" : ""); next }
            { for (i = 1; i <= length($3); i++) if ((letter = substr($3, i, 1)) != ":") print "flag " $1 " -" letter }'
}

names() {
    constants "$work/include/libfft"
    fields "$work"/*.abi
    nm --dynamic --defined-only .libs/libfft-fftw3.so | awk '{ print "libfft-fftw3 " $3 }'
    nm --dynamic --defined-only bindings/cufft/.libs/libfft-cufft.so | awk '{ print "libfft-cufft " $3 }'
    nm --dynamic --defined-only bindings/clfft/.libs/libclFFT.so | awk '{ print "libclFFT " $3 }'
    cd "$srcdir"
    flags
    grep -rhoE --include='*.[ch]' '((getenv|GETENV|path_variable)\(|\{\{)"LIBFFT_\w+' libfft cpu bindings/fftw3 | sed 's/.*"/variable /'
    sed -n '/^__all__/,/^]/s/^ *"\(.*\)",/python \1/p' bindings/python/src/libfft/__init__.py
    sed "s/!.*//; s/'[^']*'//g" bindings/fortran/libfft.f90 | grep -oiE '\bfft_\w+' | sed 's/^/fortran /'
}

# has_all BASELINE LIST
has_all() {
    ! sort -u "$2" | comm -23 "$1" - | sed 's/^/lost or changed: /' | grep .
}

for library in libfft libfft-mpi; do
    describe .libs/$library.so >"$work/$library.abi"
    for baseline in "$here/$library".*abi; do
        keeps "$baseline" "$work/$library.abi" || fail "$library.so breaks the interface of ${baseline##*/}"
    done
done
names | sort -u >"$work/names.txt"
has_all "$here/names.txt" "$work/names.txt" || fail "users may rely on those names"

# freeze LIBRARY
freeze() {
    local baseline baselines=("$here/$1".*abi)
    for baseline in "${baselines[@]}"; do
        ! cmp -s "$baseline" "$work/$1.abi" || return 0
    done
    cp "$work/$1.abi" "$here/$1.$((${#baselines[@]} + 1)).abi"
}
if [[ $* == --update ]]; then
    cp "$work/names.txt" "$here"
    freeze libfft
    freeze libfft-mpi
fi

# The controls: a few of the functions, built from an edited copy of the real header.
cat "$work/include/libfft/fft.h" - >"$work/unedited" <<'END'
fft_status fft_plan(fft_plan_t **plan, const fft_problem *problem, const fft_options *options) { return 0; }
const fft_step *fft_profile_step(const fft_profile_t *profile, int index) { return 0; }
void fft_destroy(fft_plan_t *plan) {}
END
build_control() {
    sed -E "$1" "$work/unedited" >"$work/include/libfft/fft.h"
    cc -g -shared -fPIC -x c -o "$work/control.so" "$work/include/libfft/fft.h"
    describe "$work/control.so" >"$work/control"
    { constants "$work/include/libfft" && fields "$work/control"; } | sort -u >"$work/control-names"
}
build_control ''
mv "$work/control" "$work/base"
mv "$work/control-names" "$work/base-names"

while read -r wanted edit; do
    build_control "$edit"
    ! cmp -s "$work/unedited" "$work/include/libfft/fft.h" || fail "this control changes nothing: $edit"
    verdict=passes
    has_all "$work/base-names" "$work/control-names" >"$out" || verdict=names
    keeps "$work/base" "$work/control" >>"$out" || verdict=abidiff
    [[ $verdict == "$wanted" ]] || fail "the verdict is '$verdict', not '$wanted', for $edit: $(cat "$out")"
done <<'END'
passes  $a int fft_new(void) { return 0; }
passes  s/FFT_ERROR_IO$/&, FFT_ERROR_NEW/
passes  s/uint64_t reserved\[([0-9]+)\]/int added; uint64_t reserved[\1 - 1]/
passes  s/double bits;/& double added;/
abidiff /^void fft_destroy.*\{/d
abidiff s/\*profile, int index/*profile, int64_t index/
abidiff s/\*profile, int index/&, int added/
abidiff s/uint64_t reserved\[/double added; &/
abidiff s/reserved\[([0-9]+)\]/reserved[\1 - 1]/
abidiff s/fft_array in, out;/fft_array out, in;/
abidiff s/double measure_seconds/int64_t measure_seconds/
abidiff s/int threads;/unsigned threads;/
abidiff s/uint64_t start_ns, end_ns/uint32_t added; &/
abidiff s/FFT_F32, FFT_F64/FFT_F16, &/
abidiff s/FFT_MAX_RANK 8/FFT_MAX_RANK 9/
names   s/\(1u << \(i\)\)/(2u << (i))/
names   s/int planar_level/int level/
END
sed "s/<enumerator name='FFT_C2R' value='2'/<enumerator name='FFT_C2R' value='99'/" "$here/libfft.abi" >"$work/base"
! keeps "$work/base" "$work/libfft.abi" >"$out" || fail "a spoiled baseline passes"
echo "The interface is kept, and the controls pass."
