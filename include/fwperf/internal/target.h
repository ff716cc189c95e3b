/* SPDX-License-Identifier: Apache-2.0 */
/* Not API. Chooses the port, and gives the few facts about it that shape public structs. */
#ifndef FWPERF_INTERNAL_TARGET_H
#define FWPERF_INTERNAL_TARGET_H

#include <stdint.h>

#include "../config.h"

#define FWPERF_PORT_AARCH64 1
#define FWPERF_PORT_ARMV7 2
#define FWPERF_PORT_CORTEX_M 3
#define FWPERF_PORT_RV32 4
#define FWPERF_PORT_RV64 5

/* Host tests set FWPERF_PORT, and FWPERF_REGS to a header that stands in for the port's regs.h. */
#ifndef FWPERF_PORT
#if defined(__aarch64__)
#define FWPERF_PORT FWPERF_PORT_AARCH64
#elif defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#define FWPERF_PORT FWPERF_PORT_CORTEX_M
#elif defined(__arm__) && __ARM_ARCH >= 7
#define FWPERF_PORT FWPERF_PORT_ARMV7
#elif defined(__riscv) && __riscv_xlen == 32
#define FWPERF_PORT FWPERF_PORT_RV32
#elif defined(__riscv) && __riscv_xlen == 64
#define FWPERF_PORT FWPERF_PORT_RV64
#elif FWPERF_ENABLED
#error "fwperf has no port for this processor; define FWPERF_ENABLED as 0 to compile it out"
#else
#define FWPERF_PORT 0
#endif
#endif

#define FWPERF_PORT_RISCV (FWPERF_PORT == FWPERF_PORT_RV32 || FWPERF_PORT == FWPERF_PORT_RV64)

/* What one read instruction yields. */
#if FWPERF_PORT == FWPERF_PORT_AARCH64 || FWPERF_PORT == FWPERF_PORT_RV64
typedef uint64_t fwperf_word_t;
#else
typedef uint32_t fwperf_word_t;
#endif

/* What holds the widest counter. */
#if FWPERF_PORT == FWPERF_PORT_ARMV7 || FWPERF_PORT == FWPERF_PORT_CORTEX_M
typedef uint32_t fwperf_wide_t;
#else
typedef uint64_t fwperf_wide_t;
#endif

/* 1 where a counter can span two registers: RV32's halves, or a chained pair on Cortex-M. */
#define FWPERF_SPLIT_COUNTERS \
    (FWPERF_PORT == FWPERF_PORT_RV32 || FWPERF_PORT == FWPERF_PORT_CORTEX_M)

/*
 * A channel is a counter that the library reads. The first ones are the counters with a fixed
 * event, selected or not: the cycle counter, and on RISC-V minstret after it.
 */
#define FWPERF_FIXED_CHANNELS (FWPERF_PORT_RISCV ? 2 : 1)
#define FWPERF_CHANNELS (FWPERF_FIXED_CHANNELS + (FWPERF_EVENT_COUNTERS ? FWPERF_MAX_EVENTS : 0))

/* The only channel is a cycle counter of 32 bits with no overflow flag, which needs no readers. */
#define FWPERF_ONE_COUNTER (FWPERF_PORT == FWPERF_PORT_CORTEX_M && !FWPERF_EVENT_COUNTERS)

/* The two reads around a span: of each channel, the register that holds its lowest bits. */
typedef struct fwperf_window {
    fwperf_word_t end[FWPERF_CHANNELS];
    fwperf_word_t begin[FWPERF_CHANNELS];
} fwperf_window_t;

#define FWPERF_INLINE static inline __attribute__((always_inline))

/* Puts the settings that shape structs into a symbol's name, so that a mismatch fails to link. */
#if FWPERF_EVENT_COUNTERS
#define FWPERF_LAYOUT_(name, events, cores) name##_max_events_##events##_max_cores_##cores
#else
#define FWPERF_LAYOUT_(name, events, cores) \
    name##_max_events_##events##_max_cores_##cores##_event_counters_0
#endif
#define FWPERF_LAYOUT_OF_(name, events, cores) FWPERF_LAYOUT_(name, events, cores)
#if FWPERF_ELAPSED
#define FWPERF_LAYOUT(name) FWPERF_LAYOUT_OF_(name##_elapsed_1, FWPERF_MAX_EVENTS, FWPERF_MAX_CORES)
#else
#define FWPERF_LAYOUT(name) FWPERF_LAYOUT_OF_(name, FWPERF_MAX_EVENTS, FWPERF_MAX_CORES)
#endif

#endif
