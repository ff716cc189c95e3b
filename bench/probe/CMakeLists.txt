# SPDX-License-Identifier: Apache-2.0
# The images behind run.sh, which builds them.
add_custom_target(bench_probe)

# The images of one column of the tables.
function(probe_column name board optimize)
    if(NOT FWPERF_BOARD STREQUAL board)
        return()
    endif()
    set(common BOARDS ${board} OPTIMIZE ${optimize} FLAGS ${ARGN})
    fwperf_firmware(${name}_paths SOURCES paths.c ${common})
    fwperf_firmware(${name}_stack SOURCES stack.c ${common})
    fwperf_firmware(${name}_masked SOURCES masked.c ${common}
        -include${CMAKE_CURRENT_SOURCE_DIR}/masked.h)
    add_dependencies(bench_probe ${name}_paths ${name}_stack ${name}_masked)
endfunction()

probe_column(m0 cortex-m55 2 -mcpu=cortex-m0plus)
probe_column(m0_small cortex-m55 s -mcpu=cortex-m0plus)
probe_column(m4 cortex-m55 2 -mcpu=cortex-m4)
probe_column(m4_small cortex-m55 s -mcpu=cortex-m4)
probe_column(m55 cortex-m55 2)
probe_column(m55_small cortex-m55 s)
probe_column(rv32_small rv32 s)
foreach(board aarch64 cortex-a15 rv32 rv64)
    probe_column(${board} ${board} 2)
endforeach()

if(FWPERF_BOARD STREQUAL aarch64)
    set(layer LAYERS zephyr)
elseif(FWPERF_BOARD MATCHES "^rv")
    set(layer LAYERS metal)
endif()
fwperf_firmware(bench_windows SOURCES cost.c ${layer} BOARDS aarch64 cortex-a15 cortex-m55 rv32 rv64)
if(TARGET bench_windows)
    add_dependencies(bench_probe bench_windows)
endif()

# size.sh links this by itself. Here it is for the linter.
fwperf_firmware(bench_size SOURCES size.c DEFINES COUNT BOARDS cortex-m55)
