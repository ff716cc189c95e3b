#!/bin/sh
# SPDX-License-Identifier: Apache-2.0
# The flash and RAM that fwperf adds to size.c at -Os. Prints "column name bytes".
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
out=$1/bench-size
rm -rf "$out"

# The linker's padding depends on the objects' order. By their paths, it is the same as CMake's.
export LC_ALL=C

# The files that size.c could link.
sources=$(cd "$root" && find src ports events -name '*.c' ! -path 'ports/arm/*' \
    ! -name 'sample*' ! -name 'timeline*' ! -name 'selftest*')

# image FLAG...: links size.c, and sets flash and ram.
image() {
    # shellcheck disable=SC2086
    $compiler -nostdlib -Wl,--gc-sections,-e,main "$root/bench/probe/size.c" "$@" fwperf.a -lgcc -o size.elf
    read -r text data bss _ <<END
$("$triple-size" size.elf | tail -n 1)
END
    flash=$((text + data)) ram=$((data + bss))
}

row() {
    name=$1
    shift
    image -DCOUNT "$@"
    echo "$label flash-$name $((flash - bare_flash))"
    echo "$label ram-$name $((ram - bare_ram))"
}

# column LABEL TRIPLE FLAG...: compiles the sources one by one into an archive, as CMake would.
column() {
    label=$1 triple=$2
    shift 2
    compiler="$triple-gcc $* -Os -ffreestanding -ffunction-sections -fdata-sections -I$root/include"
    mkdir -p "$out/$label"
    cd "$out/$label"
    # shellcheck disable=SC2016
    echo "$sources" | xargs -n 1 -P "$(nproc)" \
        sh -c '$0 -c "$1/$2" -o "$(echo "$2" | tr / -).o"' "$compiler" "$root"
    "$triple-ar" rc fwperf.a ./*.o
    image
    bare_flash=$flash bare_ram=$ram
    row off -DFWPERF_ENABLED=0
    row region
    row typical -DTYPICAL
    row parser -DTYPICAL -DWITH_PARSER
    row print -DTYPICAL -DWITH_PRINT
}

rv32="-march=rv32imac -mabi=ilp32 -misa-spec=2.2"
column m0+ arm-none-eabi -mcpu=cortex-m0plus -mthumb
column m4 arm-none-eabi -mcpu=cortex-m4 -mthumb
column m55 arm-none-eabi -mcpu=cortex-m55 -mthumb -mfloat-abi=soft
# shellcheck disable=SC2086
column rv32 riscv64-unknown-elf $rv32
# shellcheck disable=SC2086
column rv32/fixed riscv64-unknown-elf $rv32 -DFWPERF_EVENT_COUNTERS=0
