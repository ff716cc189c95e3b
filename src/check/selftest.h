/* SPDX-License-Identifier: Apache-2.0 */
/* What the self-test's files share. */
#ifndef FWPERF_SRC_SELFTEST_H
#define FWPERF_SRC_SELFTEST_H

#include "../count/select.h"
#include "../count/update.h"

#include "../../include/fwperf/selftest.h"
#include "../../ports/kernel.h"
#include "../output/line.h"

/* X(NAME, name), in the order of the summary. */
/* clang-format off */
#define FWPERF_CHECKS(X) \
    X(CYCLE_COUNTER,  "cycle counter") \
    X(EVENT_COUNTERS, "event counters") \
    X(INCREMENT,      "software increment") \
    X(INSTRUCTIONS,   "instructions") \
    X(CYCLES,         "cycles") \
    X(LOADS,          "loads") \
    X(STORES,         "stores") \
    X(BRANCHES,       "branches") \
    X(WIDTH,          "width") \
    X(WRAP,           "wrap") \
    X(FLAG,           "overflow flag") \
    X(CHAIN,          "chained pair") \
    X(OVERFLOW,       "overflow interrupt") \
    X(TICK,           "tick")
/* clang-format on */

typedef enum fwperf_check {
#define FWPERF_X_(NAME, name) FWPERF_CHECK_##NAME,
    FWPERF_CHECKS(FWPERF_X_)
#undef FWPERF_X_
    FWPERF_CHECK_COUNT
} fwperf_check_t;

typedef struct fwperf_advice {
    const char *cause;
    const char *cure;
} fwperf_advice_t;

/* Of three sentences, the one for the family being built. */
#define FWPERF_BY_FAMILY(arm, cortex_m, riscv) \
    (FWPERF_PORT_RISCV ? (riscv) : FWPERF_PORT == FWPERF_PORT_CORTEX_M ? (cortex_m) : (arm))

/* One kind of check, over all counters. The figures and the advice are of its first failure. */
typedef struct fwperf_finding {
    uint64_t expected, got;
    fwperf_advice_t advice;
    uint32_t passed_on, failed_on, silent_on;
    bool passed, failed, skipped;
} fwperf_finding_t;

typedef struct fwperf_trial {
    fwperf_core_t *core;
    const fwperf_port_info_t *info;
    fwperf_write_t write;
    void *context;
    int failures;

    /* The first counter that was seen to wrap, or FWPERF_NO_COUNTER, and the check that moves it.
     */
    unsigned wrapper;
    fwperf_check_t driver;

    uint32_t sequence;
    fwperf_line_t line;
    fwperf_finding_t finding[FWPERF_CHECK_COUNT];
} fwperf_trial_t;

/* ---- selftest_counters.c --------------------------------------------------------------------- */

void fwperf_trial_counters(fwperf_trial_t *trial);

/* Starts a counter on the event of `driver`, just short of its wrap and with its flag clear. */
void fwperf_trial_preload(const fwperf_trial_t *trial, unsigned counter, fwperf_check_t driver);

/* Makes a preloaded counter wrap, and gives what it reads then. */
uint64_t fwperf_trial_drive(unsigned counter, fwperf_check_t driver);

/* Stops a counter, and leaves it with no event, interrupt or flag. */
void fwperf_trial_park(unsigned counter);

/* ---- selftest_output.c ----------------------------------------------------------------------- */

void fwperf_trial_begin(fwperf_trial_t *trial);

/* `advice` is NULL if the check passed. `counter` may be FWPERF_NO_COUNTER. */
void fwperf_trial_note(fwperf_trial_t *trial, fwperf_check_t check, unsigned counter,
                       uint64_t expected, uint64_t got, const fwperf_advice_t *advice);

/* Says why a check was not made, unless it was made on some counter. */
void fwperf_trial_skip(fwperf_trial_t *trial, fwperf_check_t check, const char *why);

/* Says that an event counter, in which no fault was found, could not be made to count. */
void fwperf_trial_silent(fwperf_trial_t *trial, unsigned counter);

void fwperf_trial_end(fwperf_trial_t *trial);

#endif
