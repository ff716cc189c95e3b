# SPDX-License-Identifier: Apache-2.0
# The portable library, on each family's register model.
set(models ${FWPERF_ROOT}/tests/models)

function(library_on_model name port family)
    fwperf_host_test(library_${name} PORT ${port} REGS ${models}/${family}_regs.h
        SOURCES fixture.c machines.c world.c oracle.c interrupts.c injection.c property.c
                ${models}/model.c ${models}/${family}.c ${ARGN})
    # Seven programs, so over a million sequences in all.
    fwperf_test(library_${name}_soak COMMAND library_${name} 200000 LABELS soak TIMEOUT 3600)
endfunction()

# What the API does with its input does not depend on the port, so one of each family will do.
set(api misuse.c regions.c tasks.c jitter.c print.c many_events.c DEFINES WITH_API)
set(four_cores SETTINGS FWPERF_MAX_CORES=4)
library_on_model(aarch64 AARCH64 arm)
library_on_model(armv7 ARMV7 arm ${api} ${four_cores})
library_on_model(cortex_m CORTEX_M cortex_m ${api})
library_on_model(one_counter CORTEX_M cortex_m SETTINGS FWPERF_EVENT_COUNTERS=0)
library_on_model(one_counter_small CORTEX_M cortex_m
    SETTINGS FWPERF_EVENT_COUNTERS=0 __OPTIMIZE_SIZE__)
library_on_model(rv32 RV32 riscv ${four_cores})
library_on_model(rv64 RV64 riscv ${api} ${four_cores})

fwperf_firmware_test(library_nesting SOURCES nesting.c ON aarch64 cortex-a15 cortex-m55 rv32 rv64)
fwperf_firmware_test(library_hazards SOURCES on_board.c ON cortex-a15 cortex-r5)
fwperf_firmware_test(library_hazards_smp SOURCES on_board.c ${four_cores} ON aarch64:smp4)

fwperf_test(library_hazards_page COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/hazards.sh)
foreach(check compiled_out layout as_functions barriers)
    fwperf_test(library_${check} COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/compilers.sh ${check}
        LABELS compile)
endforeach()
# Never built: it gives the linter these files' flags.
if(NOT FWPERF_BOARD)
    add_library(library_compiled OBJECT EXCLUDE_FROM_ALL every_call.c barriers.c as_functions.c)
    target_include_directories(library_compiled PRIVATE ${FWPERF_ROOT}/include)
    target_compile_definitions(library_compiled PRIVATE INSTRUMENTED FWPERF_PORT=FWPERF_PORT_CORTEX_M
        "FWPERF_REGS=\"${models}/cortex_m_regs.h\"")
endif()
