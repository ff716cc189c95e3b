#!/bin/sh
# SPDX-License-Identifier: Apache-2.0
# fwperf annotate with the real objdumps, on filter.c as each compiler builds it.
# shellcheck source=tests/annotate/support.sh
. "$(dirname "$0")/support.sh"
mkdir src
cp "$here/filter.c" src

# marks ELF LABEL [OFFSET]
marks() {
    for value in $(readelf -sW "$1" | awk -v name="^$2[0-9]+$" '$8 ~ name { print $2 }' | sort); do
        printf '0x%x\n' $((0x$value + ${3:-0}))
    done
}

# samples ELF [OFFSET]: filter has 5, 15, 60 and, inlined, 20 of 200 cycles. start has the rest.
samples() {
    echo "5 0 $(marks "$1" before_loops "${2:-0}")"
    echo "15 0 $(marks "$1" in_outer "${2:-0}")"
    for _ in 1 2 3; do echo "20 0 $(marks "$1" in_inner "${2:-0}")"; done
    marks "$1" in_scale "${2:-0}" | awk '{ print NR == 1 ? 20 : 100, 0, $1 }'
}

# build NAME PORT COMPILER...
build() {
    name=$1 port=$2
    shift 2
    "$@" -g -O1 -nostdlib -static -Wl,-e,start,-Ttext=0x8000,--build-id=none src/filter.c -o "$name.elf"
    samples "$name.elf" | "$write_samples" "$port" >"$name.log"
}
build m0 cortex-m arm-none-eabi-gcc -mcpu=cortex-m0
build m4 cortex-m clang --target=arm-none-eabi -mcpu=cortex-m4 -fuse-ld=lld
build a15 armv7 arm-none-eabi-gcc -mcpu=cortex-a15 -marm
build a53 aarch64 aarch64-linux-gnu-gcc
build rv32 rv32 riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32

for name in m0 m4 a15 a53 rv32; do
    for objdump in "" --objdump=llvm-objdump; do
        behaviour "each instruction has its share and source, and the hot loop is marked: $name $objdump"
        # shellcheck disable=SC2086
        fwperf annotate --elf $name.elf $objdump filter $name.log
        has '^filter \(filter.c:12\): 6 of 7 samples, 50.00% of cycles \(40.00% without'
        has "^ +60.00% +3 +\|# +$(marks $name.elf in_inner) +(nop|mov +r8, r8)"
        has "^ +15.00% +1 +\| +$(marks $name.elf in_outer) "
        has "^ +5.00% +1 +$(marks $name.elf before_loops) "
        has "^Hottest loop, marked #: 60.00% of the function, [3-5] instructions"
        has '\|# +filter.c:18 +MARK\(in_inner\);'
        has 'filter.c:9 in scale +MARK\(in_scale\); /\* <b>"inlined"</b>'
        lacks 'missing|unknown|may not'
    done
done

behaviour "csv has a row for each instruction, and json has the same"
fwperf annotate --elf m4.elf -f csv filter m4.log
has '^event,function,address,instruction,samples,weight,share,self,loop,file,line,inlined,source'
has "^cycles,filter,$(marks m4.elf in_inner),nop,3,60,60(.0+)?,30(.0+)?,0x[0-9a-f]+,/.*/src/filter.c,18,,"
same "$(($(wc -l <out) - 1))" \
    "$(arm-none-eabi-objdump --disassemble=filter m4.elf | grep -c '^ *[0-9a-f]*:')"
fwperf annotate --elf m4.elf -f json filter m4.log
same "$(grep -c '"samples": 3,' out)" 1

behaviour "a probe's samples, which count no event, are named once in the heading"
samples m4.elf | sed 's/^[0-9]*/1/' | EVENT=samples "$write_samples" cortex-m >probe.log
fwperf annotate --elf m4.elf scale probe.log
has '^scale .*: 2 of 7 samples, 28.57%$'

behaviour "an inlined function is shown in each function that holds it"
fwperf annotate --elf m4.elf scale m4.log
has '^scale .*: 2 of 7 samples, 60.00% of cycles$'
has 'inlined in filter:'
has 'inlined in start:'
has '^ +83.33% +1 +0x'
fwperf annotate --elf m4.elf --no-inline filter m4.log
has '20.00% +1 +filter.c:21 +scale\(\);'

behaviour "of many copies the hottest are shown, with their shares of all"
{
    echo 'static inline __attribute__((always_inline)) void tiny(void) { __asm__("nop"); }'
    for i in $(seq 15); do echo "void host$i(void) { __asm__(\"in_tiny$i:\"); tiny(); }"; done
} >src/many.c
arm-none-eabi-gcc -mcpu=cortex-m4 -g -nostdlib -Wl,-e,0 src/many.c -o many.elf
marks many.elf in_tiny | awk '{ print NR, 0, $1 }' | "$write_samples" cortex-m >many.log
fwperf annotate --elf many.elf tiny many.log
has '15 of 15 samples, 100.00%'
has '^ +12.50% +1 +0x' # 15 of 120
has 'the 12 hottest of 15 copies'
same "$(grep -o 'host[0-9]*:' out | sed -n '1p;$p' | xargs)" 'host15: host4:'

behaviour "a function may be given by an address, or have no sample"
fwperf annotate --elf m4.elf "$(marks m4.elf in_outer)" m4.log
has '^filter '
fwperf annotate --elf m4.elf idle m4.log
has 'rounds = 0;'
has 'No sample fell in idle itself'

behaviour "a C++ function may be given without its types, or mangled"
echo 'namespace dsp { template <class T> unsigned long mix(T a) { return a; }
    template unsigned long mix(short); }' >src/mix.cpp
arm-none-eabi-g++ -mcpu=cortex-m4 -g -nostdlib -fno-exceptions -Wl,-e,0 src/mix.cpp -o mix.elf
echo "1 0 $(address mix.elf _ZN3dsp3mixIsEEmT_)" | "$write_samples" cortex-m >mix.log
for name in 'dsp::mix<short>' _ZN3dsp3mixIsEEmT_; do
    fwperf annotate --elf mix.elf "$name" mix.log
    has '^unsigned long dsp::mix<short>\(short\) .* 100.00%'
done

behaviour "the second of two files may have run at an offset"
arm-none-eabi-gcc -mcpu=cortex-m0 -g -O1 -nostdlib -Wl,-e,start,-Ttext=0x8000 -Dfilter=boot_filter \
    src/filter.c -o boot.elf
{ samples m4.elf 0x10000 && samples boot.elf; } | "$write_samples" cortex-m >two.log
fwperf annotate --elf boot.elf --elf m4.elf --offset 0x10000 filter two.log
has ' 6 of 14 samples, 25.00%'
has "^ +60.00% +3 +\|# +$(marks m4.elf in_inner) "
fwperf annotate --elf boot.elf --elf m4.elf --offset 0x10000 start two.log
same "$(grep -c '^start .* 1 of 14 samples' out)" 2
has '^start \(filter.c:29, boot.elf\)'
has '^start \(filter.c:29, m4.elf\)'

behaviour "files that overlap are a doubt"
fwperf annotate --elf boot.elf --elf m4.elf filter m4.log
has 'Several files have code at the same addresses'

behaviour "functions that were folded into one are shown under both names"
printf 'int %s(int x) { return x * 7; }\n' left right >src/folded.c
clang --target=arm-none-eabi -mcpu=cortex-m4 -g -O1 -ffunction-sections -nostdlib -fuse-ld=lld \
    -Wl,-e,left,--icf=all src/folded.c -o folded.elf
echo "1 0 $(address folded.elf right)" | "$write_samples" cortex-m >folded.log
fwperf annotate --elf folded.elf right folded.log
has '^left \| right: 1 of 1'
has '100.00% +1 +0x[0-9a-f]+ +rsb'

behaviour "static functions of one name are kept apart"
for file in uart spi; do
    echo "static void send(void) { __asm__(\"nop\"); } void (*$file)(void) = send;" >src/$file.c
done
arm-none-eabi-gcc -mcpu=cortex-m4 -g -nostdlib -Wl,-e,0 src/uart.c src/spi.c -o send.elf
address send.elf send | awk '{ print NR == 1 ? 1 : 3, 0, $1 }' | "$write_samples" cortex-m >send.log
fwperf annotate --elf send.elf send send.log
same "$(grep -o '^send.*%' out | tr '\n' ';')" \
    'send (spi.c:1): 1 of 2 samples, 75.00%;send (uart.c:1): 1 of 2 samples, 25.00%;'
fwperf annotate --elf send.elf uart.c:send send.log
has '25.00% of'
lacks spi.c
refuses 'send is not in art.c' annotate --elf send.elf art.c:send send.log

behaviour "without an objdump, the sampled addresses and their lines are shown"
env PATH=/nonexistent "$program" annotate --elf m4.elf filter m4.log >out
has "^ +60.00% +3 +$(marks m4.elf in_inner)"
has 'MARK\(in_inner\)'
has 'neither arm-none-eabi-objdump nor llvm-objdump is on the PATH'
fwperf annotate --elf m4.elf --objdump riscv64-unknown-elf-objdump filter m4.log
has 'riscv64-unknown-elf-objdump listed none'

behaviour "no name is read by a shell, or by objdump as an option"
# shellcheck disable=SC2016
odd='-$(touch ran) a;b.elf'
cp m4.elf "./$odd"
fwperf annotate --elf "$odd" filter m4.log
has 'nop'
fwperf annotate --elf m4.elf --objdump 'touch ran;' filter m4.log
has 'touch ran; cannot be run'
[ ! -e ran ] || fail "a shell ran"

behaviour "without debug information or symbols, the instructions are shown"
arm-none-eabi-objcopy --strip-debug m4.elf plain.elf
fwperf annotate --elf plain.elf filter m4.log
has '60.00% +3 +\|# .* nop'
has 'no debug information' err
arm-none-eabi-objcopy --strip-all m4.elf stripped.elf
fwperf annotate --elf stripped.elf "$(marks m4.elf in_inner)" m4.log
has " 3 .*$(marks m4.elf in_inner) +nop"
has 'is stripped' err

behaviour "sources that moved are found, however an editor saved them"
fwperf annotate --elf m4.elf filter m4.log
mv out before
mv src 'new place'
fwperf annotate --elf m4.elf filter m4.log
has '60.00% +3 +filter.c:18 *$'
has 'src/filter.c is missing .*--source-map'
{ printf '\357\273\277' && sed 's/    /\t/g; s/$/\r/' "$here/filter.c"; } >'new place/filter.c'
touch -r m0.elf 'new place/filter.c'
fwperf annotate --elf m4.elf --source-map /else=where --source-map "$PWD/src/=new place" filter m4.log
cmp before out
fwperf annotate --elf m4.elf --source-map "$PWD/src=new place" --no-source filter m4.log
lacks 'MARK|missing'

behaviour "a source that may not be the one that was compiled is a doubt"
touch -d tomorrow 'new place/filter.c'
fwperf annotate --elf m4.elf --source-map "$PWD/src=new place" filter m4.log
has 'filter.c is newer than m4.elf'
echo >'new place/filter.c'
fwperf annotate --elf m4.elf --source-map "$PWD/src=new place" filter m4.log
has 'too short to be the source'

behaviour "mistakes are named"
refuses "'filtre'.*filter" annotate --elf m4.elf filtre m4.log
refuses 'no ELF file has code at 0x10' annotate --elf m4.elf 0x10 m4.log
refuses 'needs a function and a log' annotate --elf m4.elf m4.log
refuses 'needs the firmware' annotate filter m4.log
refuses 'OLD=NEW' annotate --elf m4.elf --source-map src filter m4.log
refuses 'are for --format html' report --elf m4.elf --no-source m4.log

behaviour "the page has the source and instructions as text, unless they are left out"
cp "$here/filter.c" 'new place'
fwperf report --elf m4.elf -f html --source-map "$PWD/src=new place" m4.log
has '\[18," +MARK\(in_inner\);",60,60\]'
has '&lt;b>"inlined"'
has '> +nop<'
lacks '<b>'
fwperf report --elf m4.elf -f html --source-map "$PWD/src=new place" --no-source m4.log
has '\[18,"",60,60\]'
lacks 'MARK|> +nop<'
