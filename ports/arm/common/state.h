/* SPDX-License-Identifier: Apache-2.0 */
/* The state per core that the AArch64 and Armv7 ports share. */
#ifndef FWPERF_PORTS_ARM_STATE_H
#define FWPERF_PORTS_ARM_STATE_H

#include <stdbool.h>

#include "fields.h"

/*
 * No core whose event counters have only 32 bits retires or issues more than 8 instructions in a
 * cycle. docs/ports/arm.md names the kinds of event that can rise faster.
 */
#define FWPERF_PORT_MAX_RATE 8

/* 32 bits last long enough for the overflow interrupt, and chaining would halve the counters. */
#define FWPERF_PORT_CHAINS 0
#define FWPERF_PORT_FLAGS 1
#define FWPERF_PORT_UNFLAGGED_CYCLES 0

typedef fwperf_word_t fwperf_irq_t;

/* What the ID registers and the processor's state say. */
typedef struct fwperf_arm_core {
    uint8_t version;
    uint8_t level; /* 2 in Hyp mode, 3 in Monitor mode */
    bool has_el2;
    bool has_el3;
    bool has_divider;
    bool owns_el2; /* MDCR_EL2 can be written from here */
    bool owns_el3; /* and MDCR_EL3 */
} fwperf_arm_core_t;

typedef struct fwperf_arm_controls {
    fwperf_word_t pmcr;
    uint32_t interrupts;
    uint32_t user;
} fwperf_arm_controls_t;

typedef struct fwperf_family {
    uint32_t watched; /* the channels' counters */
    uint32_t timed;   /* the same if every cycle is counted, else 0 */
    uint32_t chained; /* the counters that were given the CHAIN event */
    uint32_t layer;   /* the counters that a layer in compat/ has initialised, until deinit */
    fwperf_arm_core_t core;
    bool takes_cycles;            /* another owner's divider is overruled */
    uint8_t partition;            /* the event counters below this obey PMCR */
    fwperf_arm_controls_t wanted; /* what a restart sets again */
    struct {
        fwperf_arm_controls_t controls;
        fwperf_word_t mdcr_el2;
        fwperf_word_t mdcr_el3;
        fwperf_word_t type[FWPERF_ARM_CYCLE_COUNTER + 1];
        uint32_t enabled;
    } found; /* what deinit puts back */
} fwperf_family_t;

#endif
