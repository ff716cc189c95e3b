/* SPDX-License-Identifier: Apache-2.0 */
/* What the Cortex-M port keeps for each core. */
#ifndef FWPERF_CORTEX_M_STATE_H
#define FWPERF_CORTEX_M_STATE_H

#include "../../include/fwperf/pmu.h"

#define FWPERF_PORT_NAME "cortex-m"
#define FWPERF_PORT_MAX_RATE 2
#define FWPERF_PORT_CHAINS FWPERF_EVENT_COUNTERS
#define FWPERF_PORT_FLAGS FWPERF_EVENT_COUNTERS
#define FWPERF_PORT_UNFLAGGED_CYCLES 1
#define FWPERF_PORT_OWN_CYCLES 1

typedef uint32_t fwperf_irq_t; /* PRIMASK */

typedef struct fwperf_cm_pmu {
    uint32_t found_control;
    uint32_t found_enabled;
    uint32_t found_interrupts;
    uint32_t attached; /* the channels' counters */
    uint32_t watched;  /* and their overflow flags */
} fwperf_cm_pmu_t;

/* SysTick, which counts down, presented as a 32-bit counter that counts up. */
typedef struct fwperf_cm_systick {
    uint32_t end;  /* the count at the end of this period */
    uint32_t left; /* of the period at the last read, from `period` down to 1; 0 if it has ended */
    /* What a quick read may find in RVR. With FWPERF_CM_UNUSUAL it finds none; if SysTick is
     * `ours`, the rest is what init found there. */
    uint32_t reload;
    uint32_t period; /* the reload value, plus 1 */
    bool ours;       /* it was off, fwperf started it, and nothing has taken it over */
    uint8_t reason;  /* fwperf_reason_t, for fwperf_port_check */
    uint8_t ticks;   /* how far the tick has kept up with the periods */
    uint8_t found_control;
} fwperf_cm_systick_t;

typedef struct fwperf_family {
    uint8_t found_dwt;    /* see FWPERF_CM_DWT_PACK */
    uint8_t found_access; /* whether trace was enabled, and the DWT locked */
    uint8_t source;       /* without event counters: the fwperf_pmu_kind_t of the channel */
    bool active;          /* fwperf started the counters, and nobody has asked it to stop them */
    union {
        fwperf_cm_pmu_t pmu; /* zero with the DWT alone */
        fwperf_cm_systick_t systick;
    };
} fwperf_family_t;

#if !FWPERF_EVENT_COUNTERS
#define FWPERF_PORT_OWN_INFO

/* As much of fwperf_pmu_info_t as the library reads, in half the room. */
typedef struct fwperf_port_info {
    uint8_t kind, cycle_width, cycle_reason, event_reason, features;
    uint8_t event_counters, event_width; /* 0 */
    const fwperf_cpu_t *cpu;
    uint32_t counters;
} fwperf_port_info_t;
#endif

#endif
