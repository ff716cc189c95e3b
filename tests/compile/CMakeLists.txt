# SPDX-License-Identifier: Apache-2.0
# Checks that only compile: every port with both compilers, the public headers, and the linters.
foreach(target aarch64 armv7-a armv7-r armv7-r-cycles aarch32 cortex-m0 cortex-m4 cortex-m55 rv32
        rv32e rv64 rv64-sbi)
    fwperf_test(compile/${target} LABELS compile TIMEOUT 300
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/target.sh ${target})
endforeach()

# target.sh compiles the library as one file. This is for its separate ones.
fwperf_test(compile/separate-files LABELS compile COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/separate.sh)

# A few functions would take the analyser most of the time. `make lint` gives them all of it.
fwperf_test(lint LABELS lint TIMEOUT 900
    COMMAND env FWPERF_LINT_NODES=15000 ${FWPERF_ROOT}/scripts/lint ${CMAKE_BINARY_DIR})
