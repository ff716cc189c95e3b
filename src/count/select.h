/* SPDX-License-Identifier: Apache-2.0 */
/* Selection, for what reads names and what borrows a core's counters. */
#ifndef FWPERF_SRC_SELECT_H
#define FWPERF_SRC_SELECT_H

#include "cpu.h"

/*
 * fwperf_select_events in two steps, so that the list can be off the stack for the second, which
 * calibrates. It takes what the first returns. With `whole`, there is no policy, and counters are
 * chained where the port chains.
 */
int fwperf_select_begin(const fwperf_event_t *events, size_t count, bool whole);
int fwperf_select_finish(int begun);

FWPERF_INLINE int fwperf_select_group(const fwperf_event_t *events, size_t count, bool whole)
{
    return fwperf_select_finish(fwperf_select_begin(events, count, whole));
}

/* NULL until cycles alone may need a list's code: to stop event counters, or to take one. */
typedef int (*fwperf_list_selector_t)(fwperf_core_t *core, const fwperf_event_t *events,
                                      unsigned count, bool whole, fwperf_irq_t irq);
extern fwperf_list_selector_t fwperf_list_selector;

typedef struct fwperf_saved_selection {
    size_t count;
    fwperf_event_t event[FWPERF_MAX_EVENTS];
} fwperf_saved_selection_t;

/* These need a core that is initialised, and start its totals afresh. */
void fwperf_selection_save(fwperf_saved_selection_t *saved);
void fwperf_selection_restore(const fwperf_saved_selection_t *saved);

/* ---- allocate.c ------------------------------------------------------------------------------ */

#define FWPERF_CYCLE_BIT FWPERF_PMU_BIT(FWPERF_PMU_CYCLE_COUNTER)
#define FWPERF_MINSTRET 2U
#define FWPERF_MINSTRET_BIT (FWPERF_PORT_RISCV ? FWPERF_PMU_BIT(FWPERF_MINSTRET) : 0)

/* A selection that has not taken effect yet. */
typedef struct fwperf_plan {
    fwperf_selection_t selection;
    unsigned channel_count;
    fwperf_channel_t channel[FWPERF_CHANNELS]; /* but for the fixed ones */
} fwperf_plan_t;

/*
 * Completes a plan whose selection has its events and their count, or gives false if they do not
 * fit. It changes nothing else, and lets interrupts in as `irq` does.
 */
bool fwperf_allocate(const fwperf_core_t *core, fwperf_plan_t *plan, bool whole, fwperf_irq_t irq);

/* The event counters that the library may program. */
uint32_t fwperf_usable_counters(const fwperf_core_t *core);

/* Those that the library may use of the counters with a fixed event. */
FWPERF_INLINE uint32_t fwperf_fixed_counters(const fwperf_port_t *port)
{
    return (port->info.cycle_reason < FWPERF_REASON_NO_EVENT ? FWPERF_CYCLE_BIT : 0) |
           (port->info.counters & ~port->reserved & FWPERF_MINSTRET_BIT);
}

#endif
