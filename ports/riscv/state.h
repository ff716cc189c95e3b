/* SPDX-License-Identifier: Apache-2.0 */
/* What the RISC-V port keeps for each hart. */
#ifndef FWPERF_PORTS_RISCV_STATE_H
#define FWPERF_PORTS_RISCV_STATE_H

#include "../../include/fwperf/pmu.h"

#if FWPERF_PORT == FWPERF_PORT_RV32
#define FWPERF_PORT_NAME "rv32"
#else
#define FWPERF_PORT_NAME "rv64"
#endif

/* The widest cores retire eight instructions in a cycle. */
#define FWPERF_PORT_MAX_RATE 8U
#define FWPERF_PORT_CHAINS 0
#define FWPERF_PORT_FLAGS 1
#define FWPERF_PORT_UNFLAGGED_CYCLES 1
#define FWPERF_PORT_OWN_CYCLES (!FWPERF_RISCV_SBI && !FWPERF_RISCV_ESP32)

#define FWPERF_RISCV_COUNTERS 32U

/* How many selector CSRs that init found in use are put back by deinit. RV32 is short of RAM. */
#define FWPERF_RISCV_FOUND_WORDS \
    (!FWPERF_EVENT_COUNTERS ? 1U : FWPERF_PORT == FWPERF_PORT_RV32 ? 8U : 29U)

/* The CSRs that a selector can have: on RV32, mhpmevent and mhpmeventh. */
#define FWPERF_RISCV_SELECTOR_WORDS (FWPERF_PORT == FWPERF_PORT_RV32 ? 2U : 1U)

typedef fwperf_word_t fwperf_irq_t;

struct fwperf_port;

/* What an update does for event counters. Only firmware that can attach them links it. */
typedef struct fwperf_riscv_update {
    uint32_t (*take_wraps)(struct fwperf_port *port);
    fwperf_reason_t (*check)(struct fwperf_port *port);
} fwperf_riscv_update_t;

/* What every firmware needs; riscv.h has the rest. The uint32_t fields are sets of counters. */
typedef struct fwperf_family {
    uint32_t watched; /* channels whose wraps are flagged */
    uint32_t flags;   /* overflows that have been seen and not cleared */
    uint32_t granted; /* U-mode can read no CSR that would tell it this */
    uint32_t found_stopped;
    uint8_t fixed; /* the set of mcycle and minstret, as far as they are channels */
    bool sscofpmf;
    bool scounteren; /* M-mode: U-mode needs S-mode's consent as well */
    bool mcountinhibit;

#if FWPERF_RISCV_SBI
    uint32_t enabled;                     /* started by fwperf */
    uint32_t selects;                     /* given an event */
    uint32_t attached;                    /* event counters that are channels */
    uint32_t managed;                     /* known to the SBI */
    uint32_t preset;                      /* written while stopped: `value` waits for the start */
    uint8_t index[FWPERF_RISCV_COUNTERS]; /* the SBI's number for each */
    uint64_t value[FWPERF_RISCV_COUNTERS];
    fwperf_event_t event[FWPERF_RISCV_COUNTERS];
#else
    uint32_t hardwired;                  /* the selector cannot be changed */
    const fwperf_riscv_update_t *update; /* NULL unless an event counter is a channel */

    /* Each word of a selector that init found to be other than 0, by counter and then by word. */
    uint32_t found_selected[FWPERF_RISCV_SELECTOR_WORDS];
    fwperf_word_t found_words[FWPERF_RISCV_FOUND_WORDS];
#endif
} fwperf_family_t;

#endif
