#!/bin/sh
# SPDX-License-Identifier: Apache-2.0
# What only a compiler or a linker can show. The argument names the check.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
include=$FWPERF_SOURCE_DIR/include
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

gcc="arm-none-eabi-gcc"
clang="clang --target=arm-none-eabi"

# compile COMPILER FLAG...
compile() {
    compiler=$1
    shift
    $compiler -mcpu=cortex-m4 -mthumb -ffreestanding -I"$include" -Wall -Wextra -Wpedantic \
        -Wconversion -Werror "$@"
}

fail() {
    echo "$*" >&2
    exit 1
}

compiled_out() {
    # pmu.h is a driver, and is not compiled out.
    for name in $(find "$include/fwperf" -maxdepth 1 -name '*.h' ! -name pmu.h -exec cat {} + |
        sed -n 's/^[a-z][a-z0-9_ ]* \**\(fwperf_[a-z_]*[a-z]\)(.*/\1/p'); do
        grep -qw "$name" "$here/every_call.c" || fail "every_call.c does not call $name"
    done
    for compiler in "$gcc" "$clang"; do
        for language in "c -std=c11" "c++ -std=c++11 -fno-exceptions"; do
            # shellcheck disable=SC2086
            set -- "$compiler" -Os -c -x $language "$here/every_call.c"
            compile "$@" -DINSTRUMENTED -o on.o
            compile "$@" -DINSTRUMENTED -DFWPERF_ENABLED=0 -o off.o
            compile "$@" -DFWPERF_ENABLED=0 -o bare.o
            arm-none-eabi-size on.o off.o bare.o | awk '
                { print; size[$6] = $4 }
                END { exit !(size["off.o"] == size["bare.o"] && size["on.o"] > size["bare.o"]) }' ||
                fail "$compiler, $language: something is left when compiled out"
        done
        # Nothing folds here, and still nothing of the library may be needed.
        compile "$compiler" -O0 -c "$here/every_call.c" -DINSTRUMENTED -DFWPERF_ENABLED=0 -o off.o
        ! arm-none-eabi-nm -u off.o | grep fwperf || fail "$compiler needs those at -O0"
    done
}

layout() {
    "$FWPERF_SOURCE_DIR/scripts/dist" dist
    compile "$gcc" -c dist/fwperf.c
    echo 'int work(int input) { return input; }' >work.c
    set -- "$gcc" -nostdlib -Wl,-e,firmware -DINSTRUMENTED "$here/every_call.c" work.c fwperf.o -lgcc
    compile "$@"
    for setting in MAX_EVENTS=4:events_4_max_cores_1 MAX_CORES=2:events_8_max_cores_2; do
        ! compile "$@" "-DFWPERF_${setting%:*}" "-DFWPERF_CORE_INDEX()=0U" 2>errors ||
            fail "${setting%:*} links"
        grep "undefined reference to .fwperf_init.*_max_${setting#*:}" errors
    done
}

as_functions() {
    for compiler in "$gcc" "$clang"; do
        for level in -O0 -Og -O1 -O2 -Os; do
            compile "$compiler" $level -std=c11 -c "$here/as_functions.c"
            compile "$compiler" $level -x c++ -std=c++11 -c "$here/as_functions.c"
        done
    done
}

# The order of the begin, the multiplication, the closing reads and the rest of the end.
steps() {
    compile "$@" -S "$here/barriers.c" -o - |
        sed -n 's/.*bl.fwperf_\(begin\|close\|finish\).*/\1/p; s/^.mul.*/work/p' | xargs
}

barriers() {
    for compiler in "$gcc" "$clang"; do
        for level in -O1 -O2 -Os -O3; do
            case $(steps "$compiler" $level) in
            "begin work close finish"*) ;;
            *) fail "$compiler $level: $(steps "$compiler" $level)" ;;
            esac
        done
        case $(steps "$compiler" -O2 -DUNPINNED) in
        *work*) fail "$compiler keeps the work without the barrier, so this shows nothing" ;;
        esac
    done
}

$1
