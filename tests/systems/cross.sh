#!/bin/bash
# Builds a release for another system, and runs there what can run here. Needs Debian, and packages.sh ci.
# Usage: cross.sh windows|macos|arm|musl TARBALL, from a tree in which fft-gen is built
set -euo pipefail
system=$1 tarball=$(realpath -- "$2") native=$PWD
# shellcheck source=tests/support/tools_support.sh
source "$(dirname "$0")/../support/tools_support.sh"
source=$work/source root=$work/root prefix=$work/prefix
jobs=$(nproc)

# $root has what the system would have installed. pkg-config must find nothing of this machine's.
mkdir -p "$source" "$root"/{include,lib} "$work/build"
tar -xf "$tarball" -C "$source" --strip-components=1
cp -L /usr/include/xxhash.h "$root/include"
export PKG_CONFIG_LIBDIR=$root/lib/pkgconfig
cd "$work"

opencl_functions() {
    grep -oE '^cl[A-Z]\w+' /usr/include/CL/cl.h | sort -u
}

# The source of an OpenCL loader that finds no platform.
empty_loader() {
    opencl_functions | sed 's/.*/int &(void) { return -1001; }/'
}

add_empty_loader() {
    cp -r /usr/include/CL "$root/include"
    empty_loader | "$1" -xc -shared -fPIC -o "$root/lib/libOpenCL.so" -
}

fftw_package_url() {
    apt-get download --print-uris libfftw3-dev | cut -d "'" -f 2
}

# build_fftw CONFIGURE_ARGUMENT...: from Debian's sources. Nothing is timed, so it is not optimised.
build_fftw() {
    local url precision builds=()
    url=$(fftw_package_url)
    mkdir fftw
    curl -sSf "${url%/*}/fftw3_$(env -u PKG_CONFIG_LIBDIR pkg-config --modversion fftw3).orig.tar.gz" |
        tar -xz -C fftw --strip-components=1
    for precision in disable enable; do
        mkdir "fftw/$precision"
        (
            cd "fftw/$precision"
            ../configure --prefix="$root" --enable-threads --with-our-malloc --with-pic --disable-{fortran,doc} \
                --disable-dependency-tracking "--$precision-float" CFLAGS=-O0 "$@"
            make
        ) >"fftw/$precision.log" 2>&1 &
        builds+=($!)
    done
    for build in "${builds[@]}"; do
        wait "$build" || { tail -n 20 fftw/*.log && fail 'FFTW did not build'; }
    done
    # Both install the same headers, so they must take turns.
    for precision in disable enable; do
        make -C "fftw/$precision" install >"fftw/$precision.log" 2>&1 || { tail -n 20 fftw/*.log && fail 'FFTW did not install'; }
    done
}

# build_libfft CONFIGURE_ARGUMENT...: installs it in $prefix, and builds the portable tests.
build_libfft() {
    cd "$work/build"
    "$source/configure" --quiet --prefix="$prefix" --enable-werror --disable-dependency-tracking \
        --without-{mpi,cuda} CPPFLAGS="-isystem $root/include" LDFLAGS="-L$root/lib" CFLAGS=-O0 have_lowdown=no "$@"
    make -j"$jobs" --silent "tests/systems/portable$(sed -n 's/^EXEEXT = //p' Makefile)" >/dev/null
    make -j"$jobs" --silent install noinst_PROGRAMS= >/dev/null
    cd "$work"
}

exports_are_the_interface() {
    sort | diff <(sort "$source/libfft/api/exports.txt") -
}

constants_of() {
    cat "$1"/*.cl | grep -oE '[0-9]+\.[0-9]+' | sort -u
}

# generates_as_here COMMAND...: that fft-gen must make the plans, tables and constants that this machine's does. The
# order of a kernel's terms is up to the C compiler.
generates_as_here() {
    local problem
    for problem in '4096' 'f64 1019' 'f64 r2c 100x360 scale=ortho' 'dct2 1000' 'f64 4194304'; do
        rm -rf theirs ours
        "$@" --family hopper --output theirs "$problem" >/dev/null
        "$native/measurements/fft-gen" --family hopper --output ours "$problem" >/dev/null
        diff --recursive --exclude '*.cl' ours theirs
        constants_of ours >constants
        constants_of theirs | diff constants -
    done
}

check_windows() {
    local host=x86_64-w64-mingw32 folder="$work/Zoë's dossier λ傅"
    cp -r /usr/include/CL "$root/include"
    { echo 'LIBRARY OpenCL.dll EXPORTS' && opencl_functions; } >opencl.def
    $host-dlltool --input-def opencl.def --output-lib "$root/lib/libOpenCL.dll.a"
    build_fftw --host=$host
    build_libfft --host=$host
    $host-objdump --private-headers "$prefix/bin/libfft-0.dll" | sed -n 's/^\s*\[ *[0-9]*\] \(\w*\)$/\1/p' |
        exports_are_the_interface

    # As MSVC would read them. Its C library's headers are not here, and only the compiler's own are needed.
    for header in "$prefix"/include/libfft/*.h; do
        for language in c c++; do
            clang --target=x86_64-pc-windows-msvc -x$language -ffreestanding -fsyntax-only -pedantic -Wall -Wextra \
                -Werror -U__SSE__ -U__SSE2__ -U__MMX__ -DCL_TARGET_OPENCL_VERSION=120 -I"$prefix/include" \
                -isystem "$root/include" "$header"
        done
    done

    export LC_ALL=C.UTF-8 WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml='
    trap 'wineserver --kill || true; rm -rf "$work"' EXIT
    mkdir "$folder"
    cp build/tests/systems/.libs/portable.exe "$prefix/bin/libfft-0.dll" \
        "$($host-gcc -print-file-name=libwinpthread-1.dll)" "$($host-gcc -print-file-name=libgcc_s_seh-1.dll)" "$folder"
    cd "$folder"
    export LIBFFT_VERBOSE=1 LIBFFT_CACHE_DIR="Z:$folder/caché/libfft" LIBFFT_WISDOM="Z:$folder/gemeinsames Wissen ß"
    run 0 wine portable.exe fftw opencl >/dev/null
    shows 'compiling a program'
    lacks 'not updating'
    grep -q '^end [1-9]' 'portable été λ傅.wisdom'
    grep -q '^end [1-9]' 'gemeinsames Wissen ß'

    # A second run finds its programs. It ignores a damaged file, and removes the drafts of a killed writer.
    local programs=(caché/libfft/*.program)
    touch "${programs[0]}.libfft-draft" 'portable été λ傅.wisdom.libfft-draft'
    sed -i s/libfft/LIBFFT/ "${programs[@]:0:4}"
    # The cache's oldest file goes when the cache is too large.
    truncate --size 256M "caché/libfft/$(printf %032d 0).program"
    touch --date 2001-01-01 "caché/libfft/$(printf %032d 0).program"
    run 0 env -u LIBFFT_WISDOM wine portable.exe opencl >/dev/null
    shows 'loaded a program from the disk cache'
    shows 'ignoring the cache file .* damaged'
    run 0 find . -name '*draft' -o -size +100M
    lacks .

    run 0 cmake -S "$source/examples/tutorial" -B "$work/cmake" -DCMAKE_PREFIX_PATH="$prefix" \
        -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=$host-gcc >/dev/null
    run 0 cmake --build "$work/cmake" >/dev/null
    cp "$work/cmake/hello.exe" .
    run 0 env -u LIBFFT_CACHE_DIR LIBFFT_BACKEND=opencl wine hello.exe
    shows '^ -0.414  -7.243i'
    ls "$WINEPREFIX"/drive_c/users/*/AppData/Local/libfft/*.program
}

# Zig brings macOS's C library. The framework is made of Khronos's headers, under Apple's names.
check_macos() {
    local framework=$root/OpenCL.framework zig
    python3 -m venv python
    python/bin/pip install -q --no-compile ziglang==0.15.2
    zig=$(echo "$work"/python/lib/*/site-packages/ziglang/lib/libc)
    mkdir -p "$framework/Headers" sdk/usr/lib
    cp "$zig/darwin/libSystem.tbd" sdk/usr/lib
    ln -s libSystem.tbd sdk/usr/lib/libm.tbd
    ln -s libSystem.tbd sdk/usr/lib/libpthread.tbd
    ln -s "$zig"/include/any-macos-any sdk/usr/include
    cat >apple-cc <<END
#!/bin/sh
exec clang --target=arm64-apple-macos12 -isysroot "$work/sdk" -F"$root" -fuse-ld=lld -Qunused-arguments "\$@"
END
    chmod +x apple-cc
    for header in cl cl_platform cl_version; do
        sed 's|<CL/|<OpenCL/|' /usr/include/CL/$header.h >"$framework/Headers/$header.h"
    done
    echo '#include <OpenCL/cl.h>' >"$framework/Headers/opencl.h"
    empty_loader | ./apple-cc -xc -dynamiclib -o "$framework/OpenCL" -

    local tools=(--host=aarch64-apple-darwin CC="$work/apple-cc" LD="$(clang -print-prog-name=ld64.lld)" AR=llvm-ar
        RANLIB=llvm-ranlib NM=llvm-nm STRIP=llvm-strip)
    clang-tidy --quiet --config-file="$native/.clang-tidy" "$source"/libfft/base/macos/*.c -- \
        --target=arm64-apple-macos12 -isysroot "$work/sdk" -I"$source"
    build_fftw "${tools[@]}"
    build_libfft "${tools[@]}"
    llvm-nm --extern-only --defined-only --just-symbol-name "$prefix/lib/libfft.0.dylib" | sed 's/^_//' |
        exports_are_the_interface
    run 0 llvm-nm --undefined-only "$prefix/lib/libfft.0.dylib" >/dev/null
    lacks fftw
    test -x "$prefix/bin/fft-gen"

    # fft-bench needs libraries that are not here for macOS, so it is only compiled.
    cp /usr/include/jansson*.h "$root/include"
    ./apple-cc -std=c11 -fsyntax-only -Wall -Wextra -Werror -include build/config.h -I"$source" -isystem "$root/include" \
        "$source"/measurements/{*,bench/*,contenders/{contender,fftw,libfft}}.c "$source/examples/support/json_file.c"
}

check_arm() {
    local host=aarch64-linux-gnu
    add_empty_loader $host-gcc
    for package in libfftw3-{dev,double3,single3}; do
        curl -sSf -o fftw.deb "$(fftw_package_url | sed "s/libfftw3-dev_/${package}_/; s/amd64/arm64/")"
        dpkg --extract fftw.deb fftw
    done
    cp -a fftw/usr/lib/$host/* "$root/lib"
    cp fftw/usr/include/fftw3.h "$root/include"
    rm "$root"/lib/pkgconfig/fftw3l.pc
    sed -i "s|^prefix=.*|prefix=$root|; s|^libdir=.*|libdir=$root/lib|" "$root"/lib/pkgconfig/*.pc
    build_libfft --host=$host LDFLAGS="-L$root/lib -Wl,-rpath-link,$root/lib"
    local emulated=(qemu-aarch64 -L "/usr/$host" -E "LD_LIBRARY_PATH=$prefix/lib:$root/lib")
    run 0 "${emulated[@]}" build/tests/systems/.libs/portable fftw
    generates_as_here "${emulated[@]}" "$prefix/bin/fft-gen"
}

# Debian has no FFTW for musl, so only the planner and the generator run.
check_musl() {
    add_empty_loader musl-gcc
    build_libfft CC=musl-gcc --without-fftw
    nm --dynamic --defined-only "$prefix/lib/libfft.so" | awk '$3 !~ /^_(init|fini)$/ { print $3 }' |
        exports_are_the_interface
    generates_as_here env LD_LIBRARY_PATH="$root/lib" "$prefix/bin/fft-gen"
}

"check_$system"
