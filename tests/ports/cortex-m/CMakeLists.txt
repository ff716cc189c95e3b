# SPDX-License-Identifier: Apache-2.0
set(models ${FWPERF_ROOT}/tests/models)
fwperf_host_test(cortex_m_model
    SOURCES main.c setup.c counters.c channels.c systick.c regions.c nuttx_model.c
            ${models}/model.c ${models}/cortex_m.c
    PORT CORTEX_M REGS ${models}/cortex_m_regs.h LAYERS nuttx)
fwperf_host_test(cortex_m_one_counter_model
    SOURCES main.c systick.c regions.c ${models}/model.c ${models}/cortex_m.c
    PORT CORTEX_M REGS ${models}/cortex_m_regs.h SETTINGS FWPERF_EVENT_COUNTERS=0)

# The paths that -Os chooses, which most firmware has.
fwperf_host_test(cortex_m_one_counter_small_model
    SOURCES main.c systick.c regions.c ${models}/model.c ${models}/cortex_m.c
    PORT CORTEX_M REGS ${models}/cortex_m_regs.h SETTINGS FWPERF_EVENT_COUNTERS=0 __OPTIMIZE_SIZE__)

fwperf_test(cortex_m_nuttx_header COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/nuttx_header.sh)

fwperf_firmware_test(cortex_m_pmu SOURCES on_pmu.c on_pmu_nuttx.c LAYERS nuttx
    ON cortex-m55 cortex-m55:halting-debugger)

# At -Os the port has other readers, which the host's build does not choose.
fwperf_firmware_test(cortex_m_cycles SOURCES on_any.c OPTIMIZE s PARTS regions FLAGS -g0
    ON cortex-m4 cortex-m55 cortex-m55:no-pmu cortex-m55:no-pmu,dwt-locked cortex-m55:no-dwt
       cortex-m55:no-pmu,no-cycle-counter)
