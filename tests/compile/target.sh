#!/bin/sh
# SPDX-License-Identifier: Apache-2.0
# For one target, with GCC and with Clang: the library, as dist's one file, compiles without a
# warning and needs no C library or floating point; so do its layers; each public header stands alone.
set -eu

# `arch` is for both compilers. Settings and optimisation levels vary, to cover more between them;
# the boards' builds have GCC's higher levels.
gnu=arm-none-eabi triple=arm-none-eabi gcc_only= layers= levels="-O2 -Os" headers=
case $1 in
aarch64)
    gnu=aarch64-linux-gnu triple=aarch64-none-elf arch=-DFWPERF_MAX_CORES=4
    gcc_only="-fno-pie -fno-stack-protector" layers=zephyr levels="-O0 -Os" headers=yes
    ;;
armv7-a)
    arch="-march=armv7-a -marm -mfpu=neon -mfloat-abi=hard -DFWPERF_MAX_CORES=2"
    layers=atmel headers=yes
    ;;
armv7-r) arch="-mcpu=cortex-r5 -mthumb -mfloat-abi=soft -DFWPERF_MAX_EVENTS=1" levels="-Os -O0" ;;
armv7-r-cycles) arch="-mcpu=cortex-r5 -mfloat-abi=soft -DFWPERF_EVENT_COUNTERS=0" levels=-O2 ;;
aarch32) arch="-march=armv8-a -mthumb -mfloat-abi=soft -DFWPERF_MAX_EVENTS=30" levels="-O0 -O1" ;;
cortex-m0) arch="-mcpu=cortex-m0 -mthumb" levels="-Os -O0" ;;
cortex-m4) arch="-mcpu=cortex-m4 -mthumb -mfpu=fpv4-sp-d16 -mfloat-abi=hard" levels="-O1 -O0" ;;
cortex-m55) arch="-mcpu=cortex-m55 -mthumb -mfloat-abi=hard" layers=nuttx levels="-Os -Oz" headers=yes ;;
rv32) arch="-march=rv32imac -mabi=ilp32" layers=metal levels="-O0 -O0" headers=yes ;;
rv32e) arch="-march=rv32ec -mabi=ilp32e" levels=-Os ;; # Clang 14 lacks this ABI
rv64) arch="-march=rv64gc -mabi=lp64d -DFWPERF_MAX_CORES=4" layers=metal levels="-O1 -O0" ;;
rv64-sbi) arch="-march=rv64imac -mabi=lp64 -DFWPERF_RISCV_SBI=1" levels="-O0 -O1" headers=yes ;;
esac
case $1 in
rv32*) gnu=riscv64-unknown-elf triple=riscv32-unknown-elf ;;
rv64*) gnu=riscv64-unknown-elf triple=riscv64-unknown-elf ;;
esac

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$FWPERF_SOURCE_DIR/scripts/dist" "$work/dist"
cd "$work/dist"

# The integer routines of the compiler's own run-time library.
allowed='__aeabi_(u?[il]div(mod)?|l(mul|lsl|lsr|asr)|unwind_cpp_pr.)|__gnu_thumb1_case_.*'
allowed="$allowed|__(u?(div|mod)|mul|ash[lr]|lshr)[sdt]i3|__(clz|ctz|popcount|ffs)[sd]i2"
strict="-ffreestanding -Wall -Wextra -Wconversion -Werror $arch"

# shellcheck disable=SC2086
check() {
    compiler=$1 level=$2
    echo "$compiler $level"
    rm -f ./*.o
    $compiler -std=c11 $strict $level -c fwperf.c
    for layer in $layers; do
        $compiler -std=c11 $strict $level -Iinclude -I"compat/$layer/include" -c "compat/$layer"/*.c
    done
    $gnu-nm --defined-only ./*.o | awk 'NF == 3 { print $3 }' >defined
    grep -qx fwperf_pmu_init defined
    if $gnu-nm -u ./*.o | awk 'NF == 2 { print $2 }' | grep -vxFf defined | grep -vxE "$allowed"; then
        echo "the library needs the symbols above" && exit 1
    fi
    if $gnu-nm -g --defined-only fwperf.o | grep -v ' fwperf_'; then
        echo "the names above lack the prefix" && exit 1
    fi
    "$FWPERF_SOURCE_DIR/tests/compile/integer-only.sh" $gnu fwperf.o

    $compiler -std=c11 $strict -DFWPERF_ENABLED=0 -c fwperf.c
    if $gnu-nm fwperf.o | grep fwperf_; then
        echo "the symbols above remain when the library is compiled out" && exit 1
    fi

    [ -n "$headers" ] || return 0
    for header in include/fwperf/*.h; do
        printf '#include <%s>\nint not_empty;\n' "${header#include/}" >"alone_${header##*/}.c"
    done
    $compiler -std=c11 $strict -Wpedantic -Iinclude -fsyntax-only alone_*.c
    # The C++ compiler for AArch64 is a package of its own; Clang covers that port.
    [ "${compiler%% *}" = aarch64-linux-gnu-gcc ] ||
        $compiler -std=c++11 $strict -Wpedantic -Wshadow -Iinclude -fsyntax-only -x c++ alone_*.c
}

# shellcheck disable=SC2086
set -- $levels
check "$gnu-gcc $gcc_only" "$1"
[ $# -eq 1 ] || check "clang --target=$triple" "$2"
