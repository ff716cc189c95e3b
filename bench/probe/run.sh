#!/bin/sh
# SPDX-License-Identifier: Apache-2.0
# What probes and hooks cost, beside a hand-written pair, and the library's size. It fails if a
# figure is over its budget in the file `budgets`.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
build=$1

# column LABEL BOARD[:VARIANT] IMAGE...
column() {
    label=$1 board=$2
    shift 2
    for image; do
        "$here/../../scripts/run-firmware" "$board" "$build/boards/${board%%:*}/$image.elf" \
            >"$build/bench-probe.tmp"
        sed "s|^|$label |" "$build/bench-probe.tmp"
    done
}

probes() {
    column "$1" "$2" "$3_paths" "$3_masked" "$3_stack"
}

for board in cortex-m55 rv32 rv64 cortex-a15 aarch64; do
    cmake --build "$build/boards/$board" --target bench_probe >"$build/bench-probe.log" ||
        { cat "$build/bench-probe.log" && exit 1; }
done
{
    probes m0+ cortex-m55 m0
    probes m0+/Os cortex-m55 m0_small
    probes m4/systick cortex-m55:hide-cyccnt m4
    probes m4 cortex-m55 m4
    probes m4/Os cortex-m55 m4_small
    probes m55 cortex-m55 m55
    probes m55/Os cortex-m55 m55_small
    column m55 cortex-m55 bench_windows
    probes rv32/Os rv32 rv32_small
    for board in rv32 rv64 cortex-a15 aarch64; do
        probes "${board#cortex-}" "$board" "$board"
        column "${board#cortex-}" "$board" bench_windows
    done
    "$here/size.sh" "$build"
} >"$build/bench-probe.txt"
awk -f "$here/tables.awk" "$here/budgets" "$build/bench-probe.txt"
