/* SPDX-License-Identifier: Apache-2.0 */
/*
 * Counting hardware events over regions of code.
 *
 *     static fwperf_region_t fir = FWPERF_REGION("fir");
 *
 *     fwperf_init(NULL);
 *     fwperf_select("cycles,instructions");
 *
 *     fwperf_span_t span;
 *     fwperf_begin(&span);
 *     filter(block);
 *     fwperf_end(&span, &fir);
 *
 *     fwperf_print(write, context);
 *
 * A function that returns int gives 0, or a negative fwperf_error_t and has changed nothing. All
 * of them need privilege, act on the calling core, and may be called from any handler that
 * masking interrupts holds off.
 */
#ifndef FWPERF_FWPERF_H
#define FWPERF_FWPERF_H

#include <stddef.h>
#include <stdint.h>

#include "events.h"
#include "internal/state.h"
#include "pmu.h"
#include "status.h"
#include "version.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Setting up ------------------------------------------------------------------------------ */

/* What a selection does with more events than counters, in place of failing. */
typedef struct fwperf_policy fwperf_policy_t;
extern const fwperf_policy_t fwperf_best_effort_, fwperf_rotate_;

/* The first events get the counters, and the others are not counted. */
#define FWPERF_BEST_EFFORT (&fwperf_best_effort_)
/* The events take turns, a turn for each fwperf_on_tick, and their counts are scaled up. */
#define FWPERF_ROTATE (&fwperf_rotate_)

/* Fields left zero mean defaults. Later releases add fields at the end. */
typedef struct fwperf_config {
    /* Tables of vendors' event names, ending with NULL, such as fwperf_all_tables. Not copied. */
    const fwperf_event_table_t *const *tables;
    /* FWPERF_BEST_EFFORT or FWPERF_ROTATE. */
    const fwperf_policy_t *when_full;
    /* The core's clock, with which the host program turns cycles into CPU time. */
    uint32_t clock_hz;
    /* Reserved counters, and what cannot be probed. */
    fwperf_pmu_config_t pmu;
} fwperf_config_t;

#if FWPERF_ENABLED
#define fwperf_init FWPERF_LAYOUT(fwperf_init)
#define fwperf_begin FWPERF_LAYOUT(fwperf_begin)
#define fwperf_register FWPERF_LAYOUT(fwperf_register)
#define fwperf_reset FWPERF_LAYOUT(fwperf_reset)
#define fwperf_result FWPERF_LAYOUT(fwperf_result)
#endif

/*
 * Finds and starts this core's counters. Call it on each core; `config` may be NULL. It succeeds
 * where nothing counts, too: results then say why. Calling it again keeps the selection, and fails
 * with FWPERF_ERR_BUSY if that would change the policy or the reserved counters.
 */
int fwperf_init(const fwperf_config_t *config);

/* Stops counting, drops this core's results, and leaves the PMU as fwperf_init found it. */
int fwperf_deinit(void);

/*
 * Call these around a sleep that may wipe the PMU. The selection and all totals survive, and open
 * spans leave out the time between the two.
 */
int fwperf_suspend(void);
int fwperf_resume(void);

/* ---- Choosing events ------------------------------------------------------------------------- */

/*
 * Selects a comma-separated list of events: perf's names, a vendor's in any letter case, or raw
 * codes such as r11, each with an optional :u or :k. An event that this core lacks is no error; its
 * results are unsupported. Other events than before start all totals afresh. This also calibrates.
 * It lets interrupts in; until it returns, a select, suspend or deinit in one gives
 * FWPERF_ERR_BUSY. In an optimised build, the literal "cycles" links no parser.
 */
int fwperf_select(const char *events);

/* The same from constants, such as FWPERF_CYCLES or FWPERF_RAW(0x11). It links no names. */
int fwperf_select_events(const fwperf_event_t *events, size_t count);

/* Measures the probe's own cost again, for after caches or wait states have changed. */
int fwperf_calibrate(void);

/*
 * Gives the event at `index` among those that this core has and that have a linked name, or
 * FWPERF_ERR_RANGE past the last. fwperf_pmu_info describes the core and its counters.
 */
int fwperf_available_event(size_t index, fwperf_event_t *event);

/* Writes an event's name. FWPERF_EVENT_NAME_SIZE bytes are always enough. */
int fwperf_event_name(fwperf_event_t event, char *name, size_t size);

/* ---- Measuring ------------------------------------------------------------------------------- */

/* The totals of a piece of code. It has static lifetime, or goes through fwperf_register. */
typedef struct fwperf_region {
    const char *name;
    fwperf_region_state_t state_;
} fwperf_region_t;

/* clang-format off */
#define FWPERF_REGION(name) {(name), FWPERF_ZERO_}
/* clang-format on */

/* One measurement. Spans may nest, overlap and recurse, and one may be left without an end. */
typedef struct fwperf_span {
    fwperf_span_state_t state_;
} fwperf_span_t;

void fwperf_begin(fwperf_span_t *span);

#if FWPERF_ENABLED
/*
 * void fwperf_end(fwperf_span_t *span, fwperf_region_t *region)
 *
 * Ends a span that was begun, and adds it to `region` as one call. The counters are read before
 * `region` is evaluated. It may be NULL, if fwperf_span_result is all that is wanted.
 */
#define fwperf_end(span, region)                    \
    do {                                            \
        fwperf_span_t *const fwperf_span_ = (span); \
        fwperf_close_(fwperf_span_);                \
        FWPERF_NO_HOISTING_();                      \
        fwperf_finish_(fwperf_span_, (region));     \
    } while (0)
#endif

/* Keeps the optimiser from moving work on `variable` across this point, or from dropping it. */
#if FWPERF_ENABLED
#define FWPERF_KEEP(variable) __asm__ volatile("" : "+" FWPERF_KEEP_IN_(variable) : : "memory")
#else
#define FWPERF_KEEP(variable) ((void)(variable))
#endif

/* Sets up a region that does not have static lifetime. `name` is not copied. */
int fwperf_register(fwperf_region_t *region, const char *name);

/* Forgets a region, so that its memory can go. FWPERF_ERR_BUSY while all regions are being read. */
int fwperf_unregister(fwperf_region_t *region);

/* Clears a region's totals on every core. NULL clears every region's. */
int fwperf_reset(fwperf_region_t *region);

/* ---- Long runs ------------------------------------------------------------------------------- */

/* The registers of the code that an interrupt stopped. Only sampling looks at them. */
typedef struct fwperf_frame {
    uintptr_t pc, sp, fp, lr;
} fwperf_frame_t;

/*
 * Either of these extends narrow counters to 64 bits. Call the first from the PMU's overflow
 * interrupt, or the second from any periodic interrupt that comes more than once a wrap. The
 * firmware unmasks the line and acknowledges its controller. `frame` may be NULL.
 */
void fwperf_on_overflow(const fwperf_frame_t *frame);
void fwperf_on_tick(const fwperf_frame_t *frame);

/* ---- Results --------------------------------------------------------------------------------- */

/* One event's figures. The counts mean nothing if it is unsupported or not counted. */
typedef struct {
    fwperf_event_t event;
    fwperf_status_t status;
    fwperf_reason_t reason; /* for the status */
    uint64_t calls;
    uint64_t total, min, max; /* without the cost of this probe and of those inside it */
    uint64_t median;          /* from fwperf_benchmark_run; otherwise 0 */
    uint64_t raw;             /* the total as counted */
    uint64_t nested;          /* calls that had other probes inside */
    uint64_t lost;            /* spans that could not be counted, and are not among the calls */
    fwperf_reason_t lost_reason;
    uint32_t overhead; /* what was subtracted from each call for this probe */
    uint32_t coverage; /* the share of the time that the event had a counter, in parts per 10,000 */
} fwperf_result_t;

/* Gives a region's figures for the event at `index` of the selection, summed over all cores. */
int fwperf_result(const fwperf_region_t *region, size_t index, fwperf_result_t *result);

/* The same for one core, and that core's selection. */
int fwperf_core_result(const fwperf_region_t *region, unsigned core, size_t index,
                       fwperf_result_t *result);

/* The same for one span that has ended. */
int fwperf_span_result(const fwperf_span_t *span, size_t index, fwperf_result_t *result);

/* Sentences for people. Neither returns NULL. */
const char *fwperf_strerror(int error);
const char *fwperf_strreason(fwperf_reason_t reason);

/* ---- Output ---------------------------------------------------------------------------------- */

/* A byte sink. fwperf has not masked interrupts when it calls one. */
typedef void (*fwperf_write_t)(void *context, const char *bytes, size_t size);

/* Writes a table of every core's regions, tasks and benchmarks. */
int fwperf_print(fwperf_write_t write, void *context);

/* Writes the same as a capture for the host program, a line at a time. */
int fwperf_export(fwperf_write_t write, void *context);

/*
 * Optional, for captures. With the firmware's GNU build ID (the bytes themselves, not copied) the
 * host program refuses a wrong ELF file. `boot_id` is 0, or any number that differs from boot to
 * boot; with it, identical boots are told from a log that was given twice.
 */
int fwperf_identify(const void *build_id, size_t size, uint32_t boot_id);

#ifdef __cplusplus
}
#endif

#include "internal/probe.h"

#endif
